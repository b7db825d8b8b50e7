// A rating after each game, as a line.
import type { VNode } from 'preact';
import type { Api } from '../api/types.ts';
import { dateText, t } from '../language/translate.ts';

const GRID_STEP = 50;

export function RatingGraph({ points }: Api['RatingHistory']): VNode {
  const first = points[0];
  const last = points.at(-1);
  if (!first || !last) return <p class="empty">{t('player.no-rated')}</p>;
  const ratings = points.map((point) => point.rating);
  const low = Math.floor((Math.min(...ratings) - 1) / GRID_STEP) * GRID_STEP;
  const high = Math.ceil((Math.max(...ratings) + 1) / GRID_STEP) * GRID_STEP;
  // A single game draws as a level line.
  const drawn = ratings.length > 1 ? ratings : [last.rating, last.rating];
  const line = drawn.map(
    (rating, index) => `${(100 * index) / (drawn.length - 1)},${(100 * (high - rating)) / (high - low)}`,
  );
  const summary = t('player.graph', { first: first.rating, last: last.rating, peak: Math.max(...ratings) });
  return (
    <figure class="rating-graph" dir="ltr">
      <div class="axis" aria-hidden="true">
        <span>{high}</span>
        <span>{(high + low) / 2}</span>
        <span>{low}</span>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={summary}>
        <path class="grid" d="M0 0h100M0 50h100M0 100h100" />
        <polygon points={`0,100 ${line.join(' ')} 100,100`} />
        <polyline points={line.join(' ')} />
      </svg>
      <figcaption>
        <bdi>{dateText(first.at_ms)}</bdi>
        <bdi>{dateText(last.at_ms)}</bdi>
      </figcaption>
    </figure>
  );
}
