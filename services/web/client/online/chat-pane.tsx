// The chat as it is shown. Lines are only ever text.
import { MessageSquareOff, SendHorizontal } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { changeSettings, settings } from '../shell/settings.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import type { Seat } from './seat.ts';

export function ChatPane({ seat }: { seat: Seat }): VNode {
  const { chat } = seat;
  const { muteChat } = settings.value;
  const game = seat.mirror.game.value;
  const lines = chat.lines.value.filter((line) => !muteChat || line.from === seat.color);
  const log = useRef<HTMLDivElement>(null);
  const newest = lines.at(-1);
  useLayoutEffect(() => {
    if (newest) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [newest]);
  return (
    <div class="chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <div ref={log} role="log" aria-label="Chat" tabIndex={0}>
        {lines.map((line) => (
          <p key={line.from + line.message_id} class={`bubble ${line.from === seat.color ? 'own' : ''}`} dir="auto">
            <span class="unseen">{game[line.from].name}: </span>
            {line.text}
          </p>
        ))}
        {muteChat && <p class="empty">Your opponent’s messages are hidden.</p>}
        {!muteChat && !newest && <p class="empty">Only the two of you can read this.</p>}
      </div>
      <Problem text={chat.problem.value} />
      <Form class="row tight" onSubmit={() => chat.submit()}>
        <TextField
          label="Message"
          unlabelled
          placeholder="Say something kind"
          value={chat.draft.value.text}
          onChange={(text) => chat.type(text)}
        />
        <Button label="Send" icon={SendHorizontal} look="icon" />
        <Button
          label="Mute"
          icon={MessageSquareOff}
          look="icon"
          pressed={muteChat}
          onClick={() => changeSettings({ muteChat: !muteChat })}
        />
      </Form>
    </div>
  );
}
