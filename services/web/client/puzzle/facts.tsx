// The figures beside a puzzle: the player's record, and what is told of the puzzle once it has ended.
import type { VNode } from 'preact';
import { isAnswering, path } from '../api/http.ts';
import { rich, t } from '../language/translate.ts';
import { Change } from '../online/sides.tsx';
import { ratingText } from '../player/ratings.ts';
import { ThemeLinks } from './choices.tsx';
import type { Puzzle } from './solving.ts';
import { supply } from './supply.ts';

export function OwnRecord({ puzzle }: { puzzle: Puzzle }): VNode {
  const { record, batch, unsent } = supply.kept.value;
  const change = supply.change.value;
  return (
    <div class="puzzle-facts">
      <dl>
        <div>
          <dt>{t('puzzle.your-rating')}</dt>
          <dd>
            <span dir="ltr">{ratingText(record)}</span> {change?.id === puzzle.id && <Change by={change.by} />}
          </dd>
        </div>
        <div>
          <dt>{t('puzzle.streak')}</dt>
          <dd>{record.streak}</dd>
        </div>
        <div>
          <dt>{t('puzzle.best-streak')}</dt>
          <dd>{record.best_streak}</dd>
        </div>
      </dl>
      {!isAnswering.value && <small>{t('puzzle.offline', { left: batch.length, unsent: unsent.length })}</small>}
    </div>
  );
}

export function About({ puzzle: { id, rating, plays, themes, source } }: { puzzle: Puzzle }): VNode {
  return (
    <div class="puzzle-facts">
      <p>
        {rich('puzzle.about', { rating, plays, link: (words) => <a href={path`/puzzles/${id}`}>{words}</a> })}
        {source && (
          <small>
            {rich('puzzle.source', {
              white: <bdi>{source.white}</bdi>,
              black: <bdi>{source.black}</bdi>,
              link: (words) => <a href={`/game/${source.game_id}`}>{words}</a>,
            })}
          </small>
        )}
      </p>
      <ThemeLinks themes={themes} />
    </div>
  );
}
