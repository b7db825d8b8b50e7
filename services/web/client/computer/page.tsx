// Playing the computer: the setup, then the board.
import { opposite } from 'chessops/util';
import { Flag, Handshake, Lightbulb, Plus, Repeat2, SearchCheck, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { controlText } from '../chess/clock.ts';
import { automaticEnd, replay } from '../chess/line.ts';
import { spoken } from '../chess/notation.ts';
import { win } from '../chess/result.ts';
import { gameAtStake } from '../engine/fair-play.ts';
import { arrow, EngineFailure, Gauge } from '../engine/gauge.tsx';
import { EngineWorker } from '../engine/worker.ts';
import { LocalBar, useLocalGame } from '../local/bar.tsx';
import { newRecord } from '../local/game.ts';
import { takeQuery } from '../shell/location.ts';
import { announce, notify } from '../shell/notices.ts';
import { settings } from '../shell/settings.ts';
import { playSound } from '../shell/sound.ts';
import { load } from '../shell/storage.ts';
import { Moves } from '../table/moves.tsx';
import { Navigation } from '../table/navigation.tsx';
import { ResultCard } from '../table/result-card.tsx';
import { Status } from '../table/status.tsx';
import { Table } from '../table/table.tsx';
import { Button } from '../ui/controls.tsx';
import { Confirm } from '../ui/dialog.tsx';
import { useOwned } from '../ui/lifetime.ts';
import { ComputerGame, type ComputerRecord } from './game.ts';
import { Setup } from './setup.tsx';

const REVIEW = '/analysis?from=computer';

function Tools({ match, onNew }: { match: ComputerGame; onNew: () => void }): VNode {
  const { game, board } = match;
  const [isResigning, setResigning] = useState(false);
  const isOver = !!game.result.value;
  const askHint = (): void => {
    board.view(Infinity);
    if (gameAtStake(game.line.value)) notify('Hints are off while your online game is running.');
    else match.wantsHint.value = true;
  };
  const offerDraw = (): void => {
    if (!match.offerDraw()) notify('The computer wants to play on.');
  };
  return (
    <div class="tools">
      <Button
        label="Take back"
        icon={Undo2}
        look="tool"
        disabled={match.undoIndex.value < 0 && !isOver}
        onClick={() => match.takeBack()}
      />
      {isOver ? (
        <Button label="Analyse" icon={SearchCheck} look="tool" href={REVIEW} />
      ) : (
        <>
          <Button label="Hint" icon={Lightbulb} look="tool" disabled={!match.isPlayersTurn.value} onClick={askHint} />
          <Button label="Draw" icon={Handshake} look="tool" disabled={board.lastIndex.value < 2} onClick={offerDraw} />
          <Button label="Resign" icon={Flag} look="tool" onClick={() => setResigning(true)} />
        </>
      )}
      <Button label="New game" icon={Plus} look="tool" onClick={onNew} />
      {isResigning && (
        <Confirm
          question="Resign this game?"
          answer="Resign"
          onConfirm={() => game.end(win(opposite(match.side), 'resign'))}
          onClose={() => setResigning(false)}
        />
      )}
    </div>
  );
}

interface Props {
  record: ComputerRecord;
  worker: EngineWorker;
  onStart: (record: ComputerRecord) => void;
  onNew: () => void;
}

function BotBoard({ record, worker, onStart, onNew }: Props): VNode {
  const match = useOwned(() => new ComputerGame(record, worker));
  const { game, board, side, bot, evaluator } = match;
  useLocalGame(game, side);
  const result = game.result.value;
  const hint = match.hint.value;
  const arrows = useMemo(() => (hint?.uci ? [arrow(hint.uci, 'green')] : []), [hint]);
  useEffect(() => {
    if (hint) announce(`Hint for ${spoken(hint)}`);
  }, [hint]);
  const rematch = (): void =>
    onStart({ ...newRecord(record.fen, record.control), bot, side: opposite(side), memos: [] });

  let text = match.isPlayersTurn.value ? undefined : 'The computer is thinking…';
  if (match.wantsHint.value) text = hint ? `Hint: ${hint.san}` : 'Looking for a hint…';
  return (
    <Table
      title={`vs ${bot.name} bot`}
      yourTurn={match.isPlayersTurn.value}
      board={board}
      arrows={arrows}
      gauge={settings.value.advantageBar && <Gauge evaluator={evaluator} orientation={board.orientation.value} />}
      player={(color) => (
        <LocalBar game={game} board={board} color={color} name={color === side ? 'You' : `${bot.name} bot`} />
      )}
      overlay={
        result && (
          <ResultCard board={board} result={result} viewer={side}>
            <Button label="Rematch" icon={Repeat2} look="primary" onClick={rematch} />
            <Button label="New game" icon={Plus} onClick={onNew} />
            <Button label="Analyse" icon={SearchCheck} href={REVIEW} />
          </ResultCard>
        )
      }
    >
      <p class="terms">Stockfish 19 · {controlText(game.control)}</p>
      <Status board={board} result={result} viewer={side} text={text} />
      <EngineFailure worker={worker.state.value === 'failed' ? worker : evaluator.worker} />
      <Moves board={board} result={result} />
      <Navigation board={board} />
      <Tools match={match} onNew={onNew} />
    </Table>
  );
}

const savedGame = (): ComputerRecord | undefined => load<ComputerRecord>('computer');

const isUnfinished = (record: ComputerRecord | undefined): boolean =>
  !!record && !record.ending && !automaticEnd(replay(record.fen, record.moves));

export function ComputerPage(): VNode {
  const worker = useOwned(() => new EngineWorker());
  const [fen] = useState(() => takeQuery().get('fen') ?? '');
  const [{ record, count }, setShown] = useState(() => ({ record: fen ? undefined : savedGame(), count: 0 }));
  const show = (next: ComputerRecord | undefined): void => setShown({ record: next, count: count + 1 });
  const start = (fresh: ComputerRecord): void => {
    playSound('start');
    show(fresh);
  };
  if (record)
    return <BotBoard key={count} record={record} worker={worker} onStart={start} onNew={() => show(undefined)} />;
  return (
    <Setup
      worker={worker}
      firstFen={fen}
      onStart={start}
      onResume={isUnfinished(savedGame()) ? () => show(savedGame()) : undefined}
    />
  );
}
