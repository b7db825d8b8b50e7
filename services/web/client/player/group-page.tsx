// A group's page: its members, ranked at one speed.
import type { VNode } from 'preact';
import { get, path } from '../api/http.ts';
import { myId } from '../api/identity.ts';
import { hasCode } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { SPEEDS } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { named } from '../lobby/leaders.tsx';
import { useCurrent } from '../online/current.ts';
import { PlayerLink } from '../online/sides.tsx';
import { useEntryState } from '../shell/entry-state.ts';
import { Button, Segments } from '../ui/controls.tsx';
import { Await, DeadEnd, Page } from '../ui/page.tsx';
import { type Category, ratingText } from './ratings.ts';

const Ranking = ({ members, speed }: { members: Api['Profile'][]; speed: Category }): VNode => (
  <table>
    <thead>
      <tr>
        <th>#</th>
        <th>{t('lobby.player')}</th>
        <th>{t('player.games')}</th>
        <th>{t('lobby.rating')}</th>
      </tr>
    </thead>
    <tbody>
      {members.map(({ id, name, ratings: { [speed]: rating } }, index) => (
        <tr key={id} aria-current={id === myId.value}>
          <td>{rating.games > 0 ? index + 1 : '–'}</td>
          <td>
            <PlayerLink name={name} />
          </td>
          <td>{rating.games}</td>
          <td>
            <b dir="ltr">{ratingText(rating)}</b>
          </td>
        </tr>
      ))}
    </tbody>
  </table>
);

export function GroupPage({ id: name }: { id: string }): VNode {
  const [speed, setSpeed] = useEntryState<Category>('speed', 'rapid');
  const group = useCurrent(speed, () => get<Api['Group']>(path`/groups/${name}?speed=${speed}`));
  if (hasCode(group.error, 'not_found') || hasCode(group.error, 'bad_request'))
    return <DeadEnd title={name} why={t('error.reason.no_such_group')} />;
  return (
    <Page title={name} narrow aside={<Button label={t('lobby.leaderboards')} look="quiet" href="/leaderboards" />}>
      <div class="card stack">
        <Segments label={t('lobby.speed')} unlabelled options={named(SPEEDS)} value={speed} onChange={setSpeed} />
        <Await loaded={group}>
          {({ members }) =>
            members.length > 0 ? (
              <Ranking members={members} speed={speed} />
            ) : (
              <p class="empty">{t('player.empty-group')}</p>
            )
          }
        </Await>
      </div>
    </Page>
  );
}
