// The leaderboards: the top of one in the lobby, and all of them on their own page.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get } from '../api/http.ts';
import { me } from '../api/identity.ts';
import type { Api, Speed } from '../api/types.ts';
import { SPEED_NAMES } from '../chess/clock.ts';
import { Change, PlayerLink } from '../online/sides.tsx';
import { Button, Form, Segments, TextField } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Await, Card, Page } from '../ui/page.tsx';

export const ratingText = ({ rating, provisional }: { rating: number; provisional: boolean }): string =>
  `${rating}${provisional ? '?' : ''}`;

function Leaders({ speed, query }: { speed: Speed; query: Record<string, string> }): VNode {
  const route = `/leaderboards/${speed}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
  const board = useLoaded(`${route} ${me.value?.id}`, () => get<Api['Leaderboard']>(route));
  const table = ({ players, me: own }: Api['Leaderboard']): VNode => (
    <table>
      <thead>
        <tr>
          <th>#</th>
          <th>Player</th>
          {query.season && <th>Gain</th>}
          <th>Rating</th>
        </tr>
      </thead>
      <tbody>
        {[...players, ...(own && !players.some(({ name }) => name === own.name) ? [own] : [])].map((leader) => (
          <tr key={leader.name} aria-current={leader.name === own?.name}>
            <td>{leader.rank}</td>
            <td>
              <PlayerLink name={leader.name} />
            </td>
            {query.season && (
              <td>
                <Change by={leader.gain} />
              </td>
            )}
            <td>
              <b>{ratingText(leader)}</b>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
  return (
    <Await loaded={board}>
      {(loaded) => (loaded.players.length ? table(loaded) : <p class="empty">No rated {speed} games here yet.</p>)}
    </Await>
  );
}

export function TopPlayers(): VNode {
  const [speed, setSpeed] = useState<Speed>('blitz');
  return (
    <Card title="Top players" aside={<Button label="All" look="quiet" href="/leaderboards" />}>
      <Segments label="Speed" unlabelled options={SPEED_NAMES} value={speed} onChange={setSpeed} />
      <Leaders speed={speed} query={{ limit: '5' }} />
    </Card>
  );
}

export function LeaderboardsPage(): VNode {
  const [speed, setSpeed] = useState<Speed>('blitz');
  const [season, setSeason] = useState<'all' | 'current'>('all');
  const [typed, setTyped] = useState('');
  const [region, setRegion] = useState('');
  return (
    <Page title="Leaderboards" narrow>
      <div class="card stack">
        <Segments label="Speed" unlabelled options={SPEED_NAMES} value={speed} onChange={setSpeed} />
        <div class="pair wide">
          <Segments
            label="Season"
            unlabelled
            options={{ all: 'All time', current: 'This month' }}
            value={season}
            onChange={setSeason}
          />
          <Form class="row tight" onSubmit={() => setRegion(typed.trim())}>
            <TextField
              label="Region"
              unlabelled
              placeholder="Any region"
              maxLength={32}
              value={typed}
              onChange={setTyped}
            />
            <Button label="Filter" />
          </Form>
        </div>
        <Leaders speed={speed} query={{ limit: '100', region, season: season === 'all' ? '' : season }} />
      </div>
    </Page>
  );
}
