// What there is to watch: events and live games, and all the boards and standings of one event.
import { Tv } from 'lucide-preact';
import type { VNode } from 'preact';
import { get, path } from '../api/http.ts';
import { hasCode } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { ConnectionBanner } from '../online/connection.tsx';
import { useCurrent } from '../online/current.ts';
import type { Mirror } from '../online/mirror.ts';
import { pointsText } from '../online/score.ts';
import { PlayerLink } from '../online/sides.tsx';
import { Button } from '../ui/controls.tsx';
import { useOwned } from '../ui/lifetime.ts';
import { Await, Card, DeadEnd, Page } from '../ui/page.tsx';
import { DownloadButton } from '../ui/share.tsx';
import { Broadcast } from './broadcast.ts';
import { GameTile } from './game-tile.tsx';
import { LiveGames } from './live-games.tsx';
import { DelayBadge } from './watching.tsx';

const REFRESH_MS = 5000;

export function EventsPage(): VNode {
  const list = useCurrent('events', () => get<Api['EventList']>('/chess/events'), REFRESH_MS);
  const row = (event: Api['EventSummary']): VNode => (
    <li key={event.tag}>
      <a class="entry" href={path`/events/${event.tag}`}>
        <div>
          <b>{event.tag}</b>
          <small>
            {t('watch.player-count', { count: event.standings.length })} ·{' '}
            {t('player.game-count', { count: event.game_count })}
          </small>
        </div>
        <span class={`badge ${event.live_count ? 'live' : ''}`}>
          {event.live_count ? t('watch.live-count', { count: event.live_count }) : t('watch.finished')}
        </span>
      </a>
    </li>
  );
  return (
    <Page title={t('shell.section-watch')}>
      <Await loaded={list}>
        {({ events }) =>
          events.length > 0 && (
            <Card title={t('watch.events')}>
              <ul class="entries">{events.map(row)}</ul>
            </Card>
          )
        }
      </Await>
      <LiveGames aside={<Button label={t('watch.watch-tv')} icon={Tv} href="/tv" />} />
    </Page>
  );
}

export const LiveTile = ({ mirror }: { mirror: Mirror }): VNode => (
  <GameTile game={mirror.game.value} clock={mirror.clock.value} />
);

function Boards({ tag }: { tag: string }): VNode {
  const broadcast = useOwned(() => new Broadcast(path`/ws/watch/event/${tag}`, 'all'));
  // The newest round comes first, with its boards in order.
  const mirrors = broadcast.games.value.toSorted((a, b) => b.game.peek().created_at_ms - a.game.peek().created_at_ms);
  return (
    <Card title={t('watch.boards')} aside={mirrors[0] && <DelayBadge game={mirrors[0].game.value} />}>
      <ConnectionBanner socket={broadcast.socket} />
      <div class="game-tiles">
        {mirrors.map((mirror) => (
          <LiveTile key={mirror.id} mirror={mirror} />
        ))}
      </div>
    </Card>
  );
}

const Standings = ({ rows }: { rows: Api['Standing'][] }): VNode => (
  <table>
    <thead>
      <tr>
        <th>#</th>
        <th>{t('lobby.player')}</th>
        <th>{t('watch.record')}</th>
        <th>{t('watch.points')}</th>
      </tr>
    </thead>
    <tbody>
      {rows.map(({ rank, name, wins, draws, losses, points }) => (
        <tr key={name}>
          <td>{rank}</td>
          <td>
            <PlayerLink name={name} />
          </td>
          <td class="soft">{`${wins}–${draws}–${losses}`}</td>
          <td>
            <b>{pointsText(points)}</b>
          </td>
        </tr>
      ))}
    </tbody>
  </table>
);

export function EventPage({ id: tag }: { id: string }): VNode {
  const summary = useCurrent(tag, () => get<Api['EventSummary']>(path`/chess/events/${tag}`), REFRESH_MS);
  if (hasCode(summary.error, 'not_found')) return <DeadEnd title={t('watch.no-event')} why={t('watch.no-event-why')} />;
  const download = (
    <DownloadButton label={t('player.pgn')} route={path`/chess/events/${tag}/pgn`} name={`${tag}.pgn`} />
  );
  return (
    <Page title={tag} aside={download}>
      <Await loaded={summary}>
        {({ standings }) => (
          <div class="columns">
            <Boards tag={tag} />
            <Card title={t('watch.standings')}>
              <Standings rows={standings} />
            </Card>
          </div>
        )}
      </Await>
    </Page>
  );
}
