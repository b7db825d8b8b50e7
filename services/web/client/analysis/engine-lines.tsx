// The engine's switch and its best lines, and the book's continuations. A click plays a line's first move.
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { moverOf, numberLabel, replay } from '../chess/line.ts';
import { continuations, loadBook } from '../chess/openings.ts';
import { EngineFailure } from '../engine/gauge.tsx';
import { scoreText } from '../engine/score.ts';
import { Prompt } from '../table/status.tsx';
import { Button, Switch } from '../ui/controls.tsx';
import { type Analysis, chooseEngine, engineChoice, TOP_LINES } from './state.ts';

const SHOWN_PLIES = 10;

function lineText(fen: string, moves: readonly string[]): string {
  const plies = replay(fen, moves.slice(0, SHOWN_PLIES)).slice(1);
  return plies
    .map((ply, index) => (index === 0 || moverOf(ply) === 'white' ? `${numberLabel(ply)} ${ply.san}` : ply.san))
    .join(' ');
}

/** On a phone, minor lines give up their place beneath the board to what follows them. */
export function EngineLines({ analysis, isMinor }: { analysis: Analysis; isMinor: boolean }): VNode {
  const { worker, evaluation } = analysis.evaluator;
  const atStake = analysis.atStake.value;
  if (atStake) {
    return (
      <Prompt text="No engine while your online game is running." urgent>
        <Button label="Resume" look="primary" href={`/game/${atStake.game_id}`} />
      </Prompt>
    );
  }
  if (worker.state.value === 'failed') return <EngineFailure worker={worker} />;
  const { isOn } = engineChoice.value;
  const variations = evaluation.value?.variations ?? [];
  const depth = variations[0] ? ` · depth ${variations[0].depth}` : '';
  return (
    <div class={`engine ${isMinor ? 'minor' : ''}`}>
      <div class="row">
        <b class="score">{evaluation.value ? scoreText(evaluation.value.score) : '–'}</b>
        <Switch
          label={`Stockfish 19${worker.state.value === 'loading' ? ' · loading' : depth}`}
          value={isOn}
          onChange={(on) => chooseEngine({ isOn: on })}
        />
      </div>
      {isOn &&
        Array.from({ length: TOP_LINES }, (_, rank) => {
          const found = variations[rank];
          if (!found) return <div key={rank} class="variation" />;
          return (
            <button key={rank} type="button" class="variation" onClick={() => analysis.follow(found.moves.slice(0, 1))}>
              <b>{scoreText(found.score)}</b> <span>{lineText(analysis.node.value.fen, found.moves)}</span>
            </button>
          );
        })}
    </div>
  );
}

export function Book({ analysis }: { analysis: Analysis }): VNode {
  useEffect(() => void loadBook(), []);
  const known = continuations(analysis.node.value).sort((a, b) => b.opening.eco.localeCompare(a.opening.eco));
  return (
    <div class="book">
      {known.map(({ next, opening }) => (
        <button key={next.uci} type="button" onClick={() => analysis.follow([next.uci ?? ''])}>
          <b>{next.san}</b> <span>{opening.name}</span> <small>{opening.eco}</small>
        </button>
      ))}
      {known.length === 0 && <p class="empty">No named opening goes on from here.</p>}
      <p class="empty">Names from Lichess’s opening list, in the public domain.</p>
    </div>
  );
}
