// What an online game asks of its player: the one thing that needs an answer now, and the commands on offer.
import { opposite } from 'chessops/util';
import { Flag, Focus, Handshake, Plus, Repeat2, SearchCheck, Undo2, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { BoardState } from '../board/state.ts';
import { remainingMs } from '../chess/clock.ts';
import { moverOf } from '../chess/line.ts';
import { search } from '../lobby/queue.ts';
import { navigate } from '../shell/location.ts';
import { announce } from '../shell/notices.ts';
import { changeSettings, settings } from '../shell/settings.ts';
import { playSound } from '../shell/sound.ts';
import { useShortcuts } from '../shell/tab.ts';
import { Prompt, Status } from '../table/status.tsx';
import { Button } from '../ui/controls.tsx';
import { Confirm } from '../ui/dialog.tsx';
import { useNow } from '../ui/lifetime.ts';
import type { Seat } from './seat.ts';

const FIRST_MOVE_MS = 30_000;
const TICK_MS = 250;

/** Says a prompt once, when it appears. */
function useTold(text: string, chime = false): void {
  useEffect(() => {
    announce(text);
    if (chime) playSound('offer');
  }, [text, chime]);
}

function Offer({ seat, name, text }: { seat: Seat; name: 'draw' | 'takeback'; text: string }): VNode {
  useTold(text, true);
  const disabled = !!seat.commands.pending.value;
  return (
    <Prompt text={text} urgent>
      <Button label="Decline" disabled={disabled} onClick={() => seat.command(name, 'decline')} />
      <Button label="Accept" look="primary" disabled={disabled} onClick={() => seat.command(name, 'accept')} />
    </Prompt>
  );
}

function Elsewhere({ seat }: { seat: Seat }): VNode {
  const isDisplaced = seat.lease.value.role === 'displaced';
  const text = isDisplaced ? 'You moved this game to another device.' : 'You are playing this on another device.';
  useTold(text);
  return (
    <Prompt text={text} urgent>
      <Button label="Play here" look="primary" onClick={() => seat.command('takeover')} />
    </Prompt>
  );
}

function Claim({ seat, claimAt }: { seat: Seat; claimAt: number }): VNode {
  const waitS = Math.ceil((claimAt - useNow((now) => (now < claimAt ? TICK_MS : undefined))) / 1000);
  useTold(waitS > 0 ? 'Your opponent has left.' : 'You can claim the game now.');
  return (
    <Prompt text="Your opponent has left." urgent>
      <Button
        label={waitS > 0 ? `Claim in ${waitS} s` : 'Claim the game'}
        look="primary"
        disabled={waitS > 0}
        onClick={() => seat.command('claim')}
      />
    </Prompt>
  );
}

function FirstMove({ seat }: { seat: Seat }): VNode {
  const now = useNow(() => TICK_MS);
  const clock = seat.clock.value;
  const baseMs = seat.control?.base_ms ?? 0;
  const usedMs = clock?.running ? baseMs - remainingMs(clock, clock.running, now) : 0;
  const leftS = Math.max(0, Math.ceil((Math.min(FIRST_MOVE_MS, baseMs) - usedMs) / 1000));
  return (
    <>{clock?.running === seat.color ? `Your first move: ${leftS} s left` : `Waiting for the first move: ${leftS} s`}</>
  );
}

export function SeatStatus({ seat, board }: { seat: Seat; board: BoardState }): VNode {
  const game = seat.mirror.game.value;
  const other = opposite(seat.color);
  const claimAt = seat.absence.value?.claimAt;
  if (!seat.result.value && !board.staged.value) {
    if (seat.isElsewhere.value) return <Elsewhere seat={seat} />;
    if (game.takeback_offer === other) {
      const moves = seat.mirror.line.value.slice(-(game.takeback_plies ?? 1)).map((ply) => ply.san);
      const text = `Take back ${moves[0]}${moves[1] ? ` and your ${moves[1]}` : ''}?`;
      return <Offer seat={seat} name="takeback" text={`Your opponent asks: ${text}`} />;
    }
    if (game.draw_offer === other) return <Offer seat={seat} name="draw" text="Your opponent offers a draw." />;
    if (claimAt && game.turn === other && game.both_have_moved) return <Claim seat={seat} claimAt={claimAt} />;
  }
  let text: VNode | string | undefined;
  if (!game.both_have_moved && seat.clock.value?.running) text = <FirstMove seat={seat} />;
  else if (seat.clock.value && !seat.clock.value.running && game.turn === other) text = 'Waiting for your opponent';
  else if (game.takeback_offer === seat.color) text = 'You asked for a takeback';
  else if (game.draw_offer === seat.color) text = 'You offered a draw';
  return <Status board={board} result={seat.result.value} viewer={seat.color} text={text} />;
}

export function PlayingTools({ seat }: { seat: Seat }): VNode {
  const [confirming, setConfirming] = useState<'resign' | 'draw' | undefined>(undefined);
  const game = seat.mirror.game.value;
  const busy = !!seat.commands.pending.value || !!seat.moves.pending.value || seat.isElsewhere.value;
  const hasMoved = seat.mirror.line.value.some((ply) => ply.uci && moverOf(ply) === seat.color);
  const toggleZen = (): void => changeSettings({ zen: !settings.value.zen });
  useShortcuts({ z: toggleZen });
  const close = (): void => setConfirming(undefined);
  return (
    <div class="tools">
      {game.mode === 'casual' && (
        <Button
          label="Takeback"
          icon={Undo2}
          look="tool"
          disabled={busy || !hasMoved || !!game.takeback_offer}
          onClick={() => seat.command('takeback', 'offer')}
        />
      )}
      <Button
        label="Draw"
        icon={Handshake}
        look="tool"
        disabled={busy || !!game.draw_offer || seat.drawRefusedAt.value === game.move_count}
        onClick={() => setConfirming('draw')}
      />
      {!game.both_have_moved ? (
        <Button label="Abort" icon={X} look="tool" disabled={busy} onClick={() => seat.command('abort')} />
      ) : (
        <Button label="Resign" icon={Flag} look="tool" disabled={busy} onClick={() => setConfirming('resign')} />
      )}
      <Button label="Zen" icon={Focus} look="tool" pressed={settings.value.zen} onClick={toggleZen} />
      {confirming === 'resign' && (
        <Confirm
          question="Resign this game?"
          answer="Resign"
          onConfirm={() => seat.command('resign')}
          onClose={close}
        />
      )}
      {confirming === 'draw' && (
        <Confirm
          question="Offer a draw?"
          answer="Offer a draw"
          look="primary"
          onConfirm={() => seat.command('draw', 'offer')}
          onClose={close}
        />
      )}
    </div>
  );
}

export function WaysOn({ seat, look }: { seat: Seat; look?: 'tool' }): VNode {
  const { game_id, time_control, mode } = seat.mirror.game.value;
  const offer = seat.rematchOffer.value;
  const rematch = offer === seat.color ? 'Rematch offered' : offer ? 'Accept rematch' : 'Rematch';
  const newGame = (): void => {
    navigate('/');
    if (time_control) void search(time_control, mode);
  };
  return (
    <>
      <Button
        label={rematch}
        icon={Repeat2}
        look={look ?? 'primary'}
        disabled={offer === seat.color}
        onClick={() => seat.askRematch()}
      />
      <Button label="New game" icon={Plus} look={look} onClick={newGame} />
      <Button label="Analyse" icon={SearchCheck} look={look} href={`/analysis?game=${game_id}&side=${seat.color}`} />
    </>
  );
}

export function RematchOffer({ seat }: { seat: Seat }): VNode {
  const text = 'Your opponent wants a rematch.';
  useTold(text, true);
  return (
    <Prompt text={text} urgent>
      <Button label="Accept" look="primary" onClick={() => seat.askRematch()} />
    </Prompt>
  );
}
