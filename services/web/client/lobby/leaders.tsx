// One leaderboard as a table, and the top of one for the lobby.
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import { me } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { SPEEDS } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { Change, PlayerLink } from '../online/sides.tsx';
import { type Category, categoryName, ratingText } from '../player/ratings.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { Button, Segments } from '../ui/controls.tsx';
import { Await, Card } from '../ui/page.tsx';

export const named = (categories: readonly Category[]): Record<string, string> =>
  Object.fromEntries(categories.map((category) => [category, categoryName(category)]));

interface Props {
  category: Category;
  query: Record<string, string>;
  /** Whether provisional ratings count too. */
  everyone: boolean;
  onEveryone: (everyone: boolean) => void;
}

export function Leaders({ category, query, everyone, onEveryone }: Props): VNode {
  const asked = Object.entries({ ...query, established: everyone ? '' : 'true' }).filter(([, value]) => value);
  const route = `/leaderboards/${category}?${new URLSearchParams(asked)}`;
  const board = useCurrent(`${route} ${me.value?.id}`, () => get<Api['Leaderboard']>(route));
  const table = ({ players, me: own }: Api['Leaderboard']): VNode => (
    <table>
      <thead>
        <tr>
          <th>#</th>
          <th>{t('lobby.player')}</th>
          {query.season && <th>{t('lobby.gain')}</th>}
          <th>{t('lobby.rating')}</th>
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
              <b dir="ltr">{ratingText(leader)}</b>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
  const empty = (
    <div class="empty">
      <p>{everyone ? t('lobby.no-leaders') : t('lobby.none-established')}</p>
      {!everyone && <Button label={t('lobby.show-everyone')} onClick={() => onEveryone(true)} />}
    </div>
  );
  return <Await loaded={board}>{(loaded) => (loaded.players.length ? table(loaded) : empty)}</Await>;
}

export function TopPlayers(): VNode {
  const [speed, setSpeed] = useEntryState<Category>('speed', 'blitz');
  const [everyone, setEveryone] = useEntryState('everyone', false);
  return (
    <Card title={t('lobby.top')} aside={<Button label={t('lobby.all')} look="quiet" href="/leaderboards" />}>
      <Segments label={t('lobby.speed')} unlabelled options={named(SPEEDS)} value={speed} onChange={setSpeed} />
      <Leaders category={speed} query={{ limit: '5' }} everyone={everyone} onEveryone={setEveryone} />
    </Card>
  );
}
