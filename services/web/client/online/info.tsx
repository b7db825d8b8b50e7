// An online game's particulars, its link and its PGN.
import type { ComponentChildren, VNode } from 'preact';
import { path } from '../api/http.ts';
import type { Game } from '../api/types.ts';
import { secondsText } from '../chess/clock.ts';
import { listText, momentText, t } from '../language/translate.ts';
import { CopyField, DownloadButton } from '../ui/share.tsx';
import { delayText, terms } from './sides.tsx';

export function Info({ game, children }: { game: Game; children?: ComponentChildren }): VNode {
  const credits = [game.white, game.black]
    .filter((side) => side.credited_ms > 0)
    .map(({ name, credited_ms }) => t('online.credit-to', { time: secondsText(credited_ms), name }));
  const delayS = game.broadcast_delay_s;
  return (
    <div class="info stack">
      <dl class="facts">
        <dt>{t('online.game')}</dt>
        <dd>{terms(game)}</dd>
        <dt>{t('online.began')}</dt>
        <dd>{momentText(game.created_at_ms)}</dd>
        <dt>{t('online.spectators')}</dt>
        <dd>{delayS ? t('online.behind', { delay: delayText(delayS) }) : t('online.see-it-live')}</dd>
        {game.tag && (
          <>
            <dt>{t('online.event')}</dt>
            <dd>
              {game.tournament_id ? (
                <a href={path`/tournament/${game.tournament_id}`}>{t('online.to-tournament')}</a>
              ) : (
                <a href={path`/events/${game.tag}`}>{game.tag}</a>
              )}
            </dd>
          </>
        )}
        {credits.length > 0 && (
          <>
            <dt>{t('online.given-back')}</dt>
            <dd>{listText(credits)}</dd>
          </>
        )}
      </dl>
      <CopyField label={t('online.link')} text={`${location.origin}/game/${game.game_id}`} />
      <DownloadButton
        label={t('online.download')}
        route={path`/chess/games/${game.game_id}/pgn`}
        name={`${game.game_id}.pgn`}
      />
      {children}
    </div>
  );
}
