// A game's review: its progress, then the score graph, move times, accuracies and a way to each mistake.

import { COLORS, type Color } from 'chessops/types';
import { SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { secondsText } from '../chess/clock.ts';
import { after, moverOf, numberLabel } from '../chess/line.ts';
import { sideName } from '../chess/result.ts';
import { scoreText, winPercent } from '../engine/score.ts';
import { locale, t } from '../language/translate.ts';
import { OpeningName } from '../table/moves.tsx';
import { Button } from '../ui/controls.tsx';
import { accuracy, type Judgement, thinkMs, VERDICTS, type Verdict } from './judgement.ts';
import type { Analysis } from './state.ts';
import type { Study } from './tree.ts';

type Props = { analysis: Analysis };

export function nameIn({ tags }: Study, color: Color): string {
  const name = tags.get(color === 'white' ? 'White' : 'Black');
  return name && name !== '?' ? name : sideName(color);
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
    <div class="graphs" dir="ltr" onPointerDown={scrub} onPointerMove={scrub}>
      <div class="scores" role="img" aria-label={t('review.graph')}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polygon points={`0,100 0,${edge(0)} ${points} 100,${edge(-1)} 100,100`} />
          <path d="M0 50h100" />
        </svg>
        {judgements.map(
          (judged, index) =>
            judged.verdict && (
              <i key={index} class={judged.verdict.name} style={{ left: `${x(index)}%`, top: `${y(judged)}%` }} />
            ),
        )}
      </div>
      {longest > 0 && (
        <div class="times" role="img" aria-label={t('review.times', { longest: secondsText(longest) })}>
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
  if (!judged) return <p class="remark soft">{t('review.how')}</p>;
  const { node, verdict, best, score } = judged;
  const better = node.parent && after(node.parent, best[0] ?? '');
  const fine = node.uci === best[0] ? t('review.best') : t('review.sound');
  return (
    <p class="remark">
      <span dir="ltr">
        <b>{`${numberLabel(node)} ${node.san}`}</b> <span class="soft">{scoreText(score)}</span>
      </span>{' '}
      {verdict ? (
        <>
          <b class={verdict.name}>{t(`review.verdict.${verdict.name}`)}</b>{' '}
          {better?.san && t('review.better', { san: better.san })}
        </>
      ) : (
        fine
      )}
    </p>
  );
}

const percent = (points: number | undefined): string =>
  points === undefined ? '–' : (points / 100).toLocaleString(locale.value, { style: 'percent' });

function Summary({ analysis }: Props): VNode {
  const judgements = analysis.judgements.value;
  const count = (verdict: Verdict, color: Color): VNode => {
    const nodes = judgements
      .filter((judged) => judged.verdict === verdict && moverOf(judged.node) === color)
      .map(({ node }) => node);
    const next = nodes[(nodes.indexOf(analysis.node.value) + 1) % nodes.length];
    const label = t('review.count', { kind: t(`review.kind.${verdict.name}`), side: color, count: nodes.length });
    return (
      <button
        type="button"
        class={verdict.name}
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
            <th key={color} dir="auto">
              {nameIn(analysis.study, color)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">{t('review.accuracy')}</th>
          {COLORS.map((color) => (
            <td key={color}>
              <b>{percent(accuracy(judgements, color))}</b>
            </td>
          ))}
        </tr>
        {VERDICTS.map((verdict) => (
          <tr key={verdict.name}>
            <th scope="row">{t(`review.kind.${verdict.name}`)}</th>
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
  const positions = analysis.mainLine.value.length;
  const unexamined = analysis.unexamined.value;
  if (positions > 1 && unexamined === 0) {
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
  if (analysis.isReviewing.value) {
    return (
      <div class="empty">
        <p>{t('review.running')}</p>
        <progress aria-label={t('review.title')} value={positions - unexamined} max={positions} />
        <Button label={t('table.cancel')} onClick={() => analysis.cancelReview()} />
      </div>
    );
  }
  const isPossible = positions > 1 && !analysis.atStake.value;
  const isBegun = positions > 1 && unexamined < positions;
  return (
    <div class="empty">
      <p>{isBegun ? t('review.unfinished', { count: unexamined }) : t('review.about')}</p>
      <Button
        label={isBegun ? t('review.continue') : t('review.start')}
        icon={SearchCheck}
        look="primary"
        disabled={!isPossible}
        onClick={() => analysis.startReview()}
      />
    </div>
  );
}
