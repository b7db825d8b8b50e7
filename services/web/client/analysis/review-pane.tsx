// A game's review: its progress, then the score graph, move times, accuracies and a way to each mistake.
import { COLORS, type Color } from 'chessops/types';
import { SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { after, moverOf, numberLabel } from '../chess/line.ts';
import { SIDE_NAMES } from '../chess/result.ts';
import { scoreText, winPercent } from '../engine/score.ts';
import { seconds } from '../online/sides.tsx';
import { OpeningName } from '../table/moves.tsx';
import { Button } from '../ui/controls.tsx';
import { accuracy, type Judgement, thinkMs, VERDICTS, type Verdict } from './judgement.ts';
import type { Analysis } from './state.ts';
import type { Study } from './tree.ts';

type Props = { analysis: Analysis };

export function nameIn({ tags }: Study, color: Color): string {
  const name = tags.get(SIDE_NAMES[color]);
  return name && name !== '?' ? name : SIDE_NAMES[color];
}

function Graphs({ analysis }: Props): VNode {
  const judgements = analysis.judgements.value;
  const x = (index: number): number => (100 * (index + 0.5)) / judgements.length;
  const y = ({ score }: Judgement): number => 100 - winPercent(score);
  const points = judgements.map((judged, index) => `${x(index)},${y(judged)}`).join(' ');
  const edge = (at: number): number => y(judgements.at(at) as Judgement);
  const current = judgements.findIndex(({ node }) => node === analysis.node.value);
  const times = judgements.map(({ node }) => thinkMs(analysis.study, node) ?? 0);
  const longest = Math.max(...times);
  // The arrow keys step through the same moves, so this needs no keys of its own.
  const scrub = (event: PointerEvent): void => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const judged = judgements[Math.floor(((event.clientX - left) / width) * judgements.length)];
    if (judged && event.buttons) analysis.select(judged.node);
  };
  return (
    <div class="graphs" onPointerDown={scrub} onPointerMove={scrub}>
      <div class="scores" role="img" aria-label="White’s winning chances, move by move">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polygon points={`0,100 0,${edge(0)} ${points} 100,${edge(-1)} 100,100`} />
          <path d="M0 50h100" />
        </svg>
        {judgements.map(
          (judged, index) =>
            judged.verdict && (
              <i
                key={index}
                class={judged.verdict.name.toLowerCase()}
                style={{ left: `${x(index)}%`, top: `${y(judged)}%` }}
              />
            ),
        )}
      </div>
      {longest > 0 && (
        <div class="times" role="img" aria-label={`Move times; the longest is ${seconds(longest)}`}>
          {judgements.map(({ node }, index) => (
            <i
              key={index}
              class={`by-${moverOf(node)}`}
              style={{ height: `${(100 * (times[index] ?? 0)) / longest}%` }}
            />
          ))}
        </div>
      )}
      {current >= 0 && <b class="needle" style={{ left: `${x(current)}%` }} />}
    </div>
  );
}

/** What the review says of the move on show. */
function Remark({ analysis }: Props): VNode {
  const judged = analysis.judgements.value.find(({ node }) => node === analysis.node.value);
  if (!judged) return <p class="remark soft">Step through the game, or click the graph.</p>;
  const { node, verdict, best, score } = judged;
  const better = node.parent && after(node.parent, best[0] ?? '');
  const fine = node.uci === best[0] ? 'The best move.' : 'A sound move.';
  return (
    <p class="remark">
      <b>{`${numberLabel(node)} ${node.san}`}</b> <span class="soft">{scoreText(score)}</span>{' '}
      {verdict ? (
        <>
          <b class={verdict.name.toLowerCase()}>{verdict.name}.</b> Better was {better?.san}.
        </>
      ) : (
        fine
      )}
    </p>
  );
}

function Summary({ analysis }: Props): VNode {
  const judgements = analysis.judgements.value;
  const count = (verdict: Verdict, color: Color): VNode => {
    const nodes = judgements
      .filter((judged) => judged.verdict === verdict && moverOf(judged.node) === color)
      .map(({ node }) => node);
    const next = nodes[(nodes.indexOf(analysis.node.value) + 1) % nodes.length];
    const label = `${verdict.plural} by ${SIDE_NAMES[color]}: ${nodes.length}`;
    return (
      <button
        type="button"
        class={verdict.name.toLowerCase()}
        aria-label={label}
        disabled={!next}
        onClick={() => next && analysis.select(next)}
      >
        {nodes.length}
      </button>
    );
  };
  return (
    <table class="summary">
      <thead>
        <tr>
          <td />
          {COLORS.map((color) => (
            <th key={color}>{nameIn(analysis.study, color)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Accuracy</th>
          {COLORS.map((color) => (
            <td key={color}>
              <b>{accuracy(judgements, color) ?? '–'}%</b>
            </td>
          ))}
        </tr>
        {VERDICTS.map((verdict) => (
          <tr key={verdict.name}>
            <th scope="row">{verdict.plural}</th>
            {COLORS.map((color) => (
              <td key={color}>{count(verdict, color)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ReviewPane({ analysis }: Props): VNode {
  const review = analysis.review.value;
  if (review.stage === 'done') {
    return (
      <div class="review">
        <Remark analysis={analysis} />
        <Graphs analysis={analysis} />
        <div class="opening">
          <OpeningName board={analysis.board} />
        </div>
        <Summary analysis={analysis} />
      </div>
    );
  }
  if (review.stage === 'running') {
    return (
      <div class="empty">
        <p>Looking at every move…</p>
        <progress aria-label="Review" value={review.done} max={review.total} />
        <Button label="Cancel" onClick={() => analysis.cancelReview()} />
      </div>
    );
  }
  const isPossible = analysis.line.value.length > 1 && !analysis.atStake.value;
  return (
    <div class="empty">
      <p>The engine checks each move of the main line, and marks where the game turned.</p>
      <Button
        label="Review the game"
        icon={SearchCheck}
        look="primary"
        disabled={!isPossible}
        onClick={() => analysis.startReview()}
      />
    </div>
  );
}
