// What there is to watch: events and live games, and all the boards and standings of one event.
import { Download, Tv } from 'lucide-preact';
import type { VNode } from 'preact';
import { get, hasCode, path } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { ConnectionBanner } from '../online/connection.tsx';
import type { Mirror } from '../online/mirror.ts';
import { pointsText } from '../online/series.ts';
import { PlayerLink } from '../online/sides.tsx';
import { Button } from '../ui/controls.tsx';
import { useLoaded, useOwned } from '../ui/lifetime.ts';
import { Await, Card, DeadEnd, Page } from '../ui/page.tsx';
import { Broadcast } from './broadcast.ts';
import { GameTile } from './game-tile.tsx';
import { DelayBadge } from './watching.tsx';

const REFRESH_MS = 5000;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function LiveGames({ most, aside }: { most?: number; aside: VNode }): VNode {
  const live = useLoaded('live', () => get<Api['GameList']>('/chess/games'), REFRESH_MS);
  return (
    <Card title="Live games" aside={aside}>
      <Await loaded={live}>
        {({ games }) =>
          games.length === 0 ? (
            <p class="empty">No one is playing right now. Be the first.</p>
          ) : (
            <div class="game-tiles">
              {games.slice(0, most).map((game) => (
                <GameTile key={game.game_id} game={game} />
              ))}
            </div>
          )
        }
      </Await>
    </Card>
  );
}

export function EventsPage(): VNode {
  const list = useLoaded('events', () => get<Api['EventList']>('/chess/events'), REFRESH_MS);
  const row = (event: Api['EventSummary']): VNode => (
    <li key={event.tag}>
      <a class="entry" href={path`/events/${event.tag}`}>
        <div>
          <b>{event.tag}</b>
          <small>
            {counted(event.standings.length, 'player')} · {counted(event.game_count, 'game')}
          </small>
        </div>
        <span class={`badge ${event.live_count ? 'live' : ''}`}>
          {event.live_count ? `${event.live_count} live` : 'Finished'}
        </span>
      </a>
    </li>
  );
  return (
    <Page title="Watch">
      <Card title="Events">
        <Await loaded={list}>
          {({ events }) =>
            events.length ? <ul class="entries">{events.map(row)}</ul> : <p class="empty">No event is on.</p>
          }
        </Await>
      </Card>
      <LiveGames aside={<Button label="Watch TV" icon={Tv} href="/tv" />} />
    </Page>
  );
}

const LiveTile = ({ mirror }: { mirror: Mirror }): VNode => (
  <GameTile game={mirror.game.value} clock={mirror.clock.value} />
);

function Boards({ tag }: { tag: string }): VNode {
  const broadcast = useOwned(() => new Broadcast(path`/ws/watch/event/${tag}`, 'all'));
  // The newest round comes first, with its boards in order.
  const mirrors = broadcast.games.value.toSorted((a, b) => b.game.peek().created_at_ms - a.game.peek().created_at_ms);
  return (
    <Card title="Boards" aside={mirrors[0] && <DelayBadge game={mirrors[0].game.value} />}>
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
        <th>Player</th>
        <th>W–D–L</th>
        <th>Points</th>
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
  const summary = useLoaded(tag, () => get<Api['EventSummary']>(path`/chess/events/${tag}`), REFRESH_MS);
  if (hasCode(summary.error, 'not_found'))
    return <DeadEnd title="No such event" why="Its first round may not have begun yet." />;
  const download = (
    <a class="button" href={path`/api/chess/events/${tag}/pgn`} download={`${tag}.pgn`}>
      <Download size={18} /> PGN
    </a>
  );
  return (
    <Page title={tag} aside={download}>
      <Await loaded={summary}>
        {({ standings }) => (
          <div class="columns">
            <Boards tag={tag} />
            <Card title="Standings">
              <Standings rows={standings} />
            </Card>
          </div>
        )}
      </Await>
    </Page>
  );
}
