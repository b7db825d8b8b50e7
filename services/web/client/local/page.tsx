// Two players on one device.
import { opposite } from 'chessops/util';
import { Flag, Handshake, Plus, SearchCheck, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TimeControl } from '../api/types.ts';
import { BoardState } from '../board/state.ts';
import { controlText } from '../chess/clock.ts';
import { readStartingFen } from '../chess/fen.ts';
import { startAt } from '../chess/line.ts';
import { SIDE_NAMES, win } from '../chess/result.ts';
import { takeQuery } from '../shell/location.ts';
import { playSound } from '../shell/sound.ts';
import { load, save } from '../shell/storage.ts';
import { Moves } from '../table/moves.tsx';
import { Navigation } from '../table/navigation.tsx';
import { ResultCard } from '../table/result-card.tsx';
import { Status } from '../table/status.tsx';
import { Table } from '../table/table.tsx';
import { ClockPicker } from '../ui/clock-picker.tsx';
import { Button, Form, Problem } from '../ui/controls.tsx';
import { type Closable, Confirm, Dialog } from '../ui/dialog.tsx';
import { useAttempt, useOwned } from '../ui/lifetime.ts';
import { FenField } from '../ui/start-fields.tsx';
import { LocalBar, useLocalGame } from './bar.tsx';
import { type GameRecord, LocalGame, newRecord } from './game.ts';

const REVIEW = '/analysis?from=local';

interface SetupProps extends Closable {
  fen: string;
  control: TimeControl | null;
  onStart: (record: GameRecord) => void;
}

function Setup({ onStart, onClose, ...first }: SetupProps): VNode {
  const [control, setControl] = useState(first.control);
  const [fen, setFen] = useState(first.fen);
  const attempt = useAttempt();
  return (
    <Dialog title="New game on this device" onClose={onClose}>
      <Form onSubmit={() => attempt.run(() => onStart(newRecord(readStartingFen(fen).fen, control)))}>
        <ClockPicker value={control} onChange={setControl} />
        <FenField value={fen} onChange={setFen} />
        <Problem text={attempt.problem} />
        <Button label="Start" look="primary" />
      </Form>
    </Dialog>
  );
}

function SharedBoard({ record, onNew }: { record: GameRecord; onNew: () => void }): VNode {
  const game = useOwned(() => new LocalGame(record, (changed) => save('local', changed)));
  const board = useOwned(() => new BoardState(game));
  const [confirming, setConfirming] = useState<'resign' | 'draw' | undefined>(undefined);
  useLocalGame(game, 'both');
  const result = game.result.value;
  const plies = board.lastIndex.value;
  const close = (): void => setConfirming(undefined);
  // After a resignation or an agreement, Undo first takes back that.
  const undo = (): void =>
    game.rewind(result?.reason === 'resign' || result?.reason === 'agreement' ? plies : plies - 1);
  return (
    <Table
      title="Same device"
      board={board}
      player={(color) => <LocalBar game={game} board={board} color={color} name={SIDE_NAMES[color]} />}
      overlay={
        result && (
          <ResultCard board={board} result={result}>
            <Button label="New game" icon={Plus} look="primary" onClick={onNew} />
            <Button label="Undo" icon={Undo2} onClick={undo} />
            <Button label="Analyse" icon={SearchCheck} href={REVIEW} />
          </ResultCard>
        )
      }
    >
      <p class="terms">Same device · {controlText(game.control)}</p>
      <Status board={board} result={result} />
      <Moves board={board} result={result} />
      <Navigation board={board} />
      <div class="tools">
        <Button label="Undo" icon={Undo2} look="tool" disabled={plies === 0 && !result} onClick={undo} />
        {!result && <Button label="Draw" icon={Handshake} look="tool" onClick={() => setConfirming('draw')} />}
        {!result && <Button label="Resign" icon={Flag} look="tool" onClick={() => setConfirming('resign')} />}
        {result && <Button label="Analyse" icon={SearchCheck} look="tool" href={REVIEW} />}
        <Button label="New game" icon={Plus} look="tool" onClick={onNew} />
      </div>
      {confirming === 'draw' && (
        <Confirm
          question="Do both agree to a draw?"
          answer="Agree"
          look="primary"
          onConfirm={() => game.end({ status: 'draw', reason: 'agreement' })}
          onClose={close}
        />
      )}
      {confirming === 'resign' && (
        <Confirm
          question={`Does ${SIDE_NAMES[game.turn]} resign?`}
          answer="Resign"
          onConfirm={() => game.end(win(opposite(game.turn), 'resign'))}
          onClose={close}
        />
      )}
    </Table>
  );
}

export function LocalPage(): VNode {
  const [{ record, count }, setGame] = useState(() => ({
    record: load<GameRecord>('local') ?? newRecord(startAt().fen, null),
    count: 0,
  }));
  /** The FEN that the setup opens with, while it is open. */
  const [setupFen, setSetupFen] = useState(() => takeQuery().get('fen'));
  const start = (fresh: GameRecord): void => {
    setGame({ record: fresh, count: count + 1 });
    setSetupFen(null);
    playSound('start');
  };
  return (
    <>
      <SharedBoard key={count} record={record} onNew={() => setSetupFen('')} />
      {setupFen !== null && (
        <Setup fen={setupFen} control={record.control} onStart={start} onClose={() => setSetupFen(null)} />
      )}
    </>
  );
}
