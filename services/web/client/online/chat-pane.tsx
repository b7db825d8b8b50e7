// The chat as it is shown. Lines are only ever text.
import { MessageSquareOff, MessageSquareText, SendHorizontal } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { changeSettings, settings } from '../shell/settings.ts';
import { site } from '../shell/site.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { chatText } from './phrases.ts';
import type { Seat } from './seat.ts';

/** Stands beside the opponent's clock where the chat is out of sight, and leads to it. */
export function ChatCall({ seat }: { seat: Seat }): VNode | null {
  if (!seat.chat.unread.value) return null;
  const show = (): void => document.querySelector('.chat')?.scrollIntoView({ block: 'end' });
  return <Button label={t('online.read-new')} icon={MessageSquareText} look="icon" onClick={show} />;
}

export function ChatPane({ seat }: { seat: Seat }): VNode {
  const { chat } = seat;
  const { muteChat } = settings.value;
  const game = seat.mirror.game.value;
  const lines = chat.lines.value.filter((line) => !muteChat || line.from === seat.color);
  const log = useRef<HTMLDivElement>(null);
  const { unsent } = chat.draft.value;
  const newest = unsent.at(-1) ?? lines.at(-1);
  useLayoutEffect(() => {
    if (newest) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [newest]);
  // On a phone the chat is always there, but usually below the fold.
  const unread = chat.unread.value;
  useLayoutEffect(() => {
    if (!unread || !log.current) return;
    const sight = new IntersectionObserver(([entry]) => entry?.isIntersecting && chat.markRead(), { threshold: 0.9 });
    sight.observe(log.current);
    return () => sight.disconnect();
  }, [unread, chat]);
  const { phrases } = site.value;
  const mute = (
    <Button
      label={t('online.mute')}
      icon={MessageSquareOff}
      look="icon"
      pressed={muteChat}
      onClick={() => changeSettings({ muteChat: !muteChat })}
    />
  );
  return (
    <div class="chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <div ref={log} role="log" aria-label={t('online.chat')} tabIndex={0}>
        {lines.map((line) => (
          <p key={line.from + line.message_id} class={`bubble ${line.from === seat.color ? 'own' : ''}`} dir="auto">
            <span class="unseen">{game[line.from].name}: </span>
            {chatText(line.text)}
          </p>
        ))}
        {unsent.map((line) => (
          <p key={seat.color + line.message_id} class="bubble own unsent" dir="auto">
            <span class="unseen">{t('online.unsent')}: </span>
            {chatText(line.text)}
          </p>
        ))}
        {muteChat && <p class="empty">{t('online.muted')}</p>}
        {!muteChat && !newest && <p class="empty">{t('online.private')}</p>}
      </div>
      <Problem text={chat.problem.value} />
      {phrases ? (
        <div class="phrases">
          {phrases.map((phrase) => (
            <Button key={phrase} label={chatText(phrase)} onClick={() => chat.say(phrase)} />
          ))}
          {mute}
        </div>
      ) : (
        <Form class="row tight" onSubmit={() => chat.submit()}>
          <TextField
            label={t('online.message')}
            unlabelled
            placeholder={t('online.say')}
            value={chat.draft.value.text}
            onChange={(text) => chat.type(text)}
          />
          <Button label={t('online.send')} icon={SendHorizontal} look="icon" />
          {mute}
        </Form>
      )}
    </div>
  );
}
