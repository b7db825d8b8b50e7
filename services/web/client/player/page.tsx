// A player's profile: ratings, results and games, and what a visitor or its owner can do there.
import { Ban, LogOut, Swords, UserMinus, UserPlus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, hasCode, path, request } from '../api/http.ts';
import { askToSignIn, forget, hasAccount, me, token } from '../api/identity.ts';
import type { Api, Speed } from '../api/types.ts';
import { SPEED_NAMES, SPEEDS } from '../chess/clock.ts';
import { InviteDialog } from '../lobby/invite.tsx';
import { ratingText } from '../lobby/leaderboards.tsx';
import { BotMark } from '../online/sides.tsx';
import { navigate } from '../shell/location.ts';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Await, Card, DeadEnd, Page } from '../ui/page.tsx';
import { counted } from '../watch/events.tsx';
import { Account } from './account.tsx';
import { History } from './history.tsx';
import { dateText, RatingGraph } from './rating-graph.tsx';

type Props = { profile: Api['Profile'] };

export const favouriteSpeed = ({ ratings }: Api['Profile']): Speed =>
  SPEEDS.reduce((most, speed) => (ratings[speed].games > ratings[most].games ? speed : most), 'blitz');

function Ratings({ profile }: Props): VNode {
  const { name, ratings } = profile;
  const [shown, setShown] = useState(favouriteSpeed(profile));
  const history = useLoaded(shown, () => get<Api['RatingHistory']>(path`/players/${name}/ratings/${shown}`));
  return (
    <Card title="Ratings">
      <div class="speeds">
        {SPEEDS.map((speed) => (
          <button key={speed} type="button" aria-pressed={speed === shown} onClick={() => setShown(speed)}>
            <span>{SPEED_NAMES[speed]}</span> <b>{ratingText(ratings[speed])}</b>{' '}
            <span>{counted(ratings[speed].games, 'game')}</span>
          </button>
        ))}
      </div>
      <Await loaded={history}>{({ points }) => <RatingGraph points={points} />}</Await>
    </Card>
  );
}

function Results({ profile: { results, created_at_ms, guest, bot } }: Props): VNode {
  return (
    <Card title="Results">
      <dl class="totals">
        {(['wins', 'draws', 'losses'] as const).map((kind) => (
          <div key={kind}>
            <dt>{kind}</dt>
            <dd>{results[kind]}</dd>
          </div>
        ))}
      </dl>
      <p class="soft">
        {guest ? 'A guest' : bot ? 'A bot' : 'A member'} since {dateText(created_at_ms)}
      </p>
    </Card>
  );
}

function Relations({ profile }: Props): VNode {
  const canBefriend = hasAccount.value && !profile.guest;
  const lists = useLoaded(`${me.value?.id}`, async () => ({
    ...(await get<Api['BlockList']>('/me/blocks')),
    ...(canBefriend && (await get<Api['FriendList']>('/me/friends'))),
  }));
  const isIn = (list?: Api['Player'][]): boolean => !!list?.some(({ id }) => id === profile.id);
  const toggle = (list: string, isOn: boolean) => () =>
    void request(isOn ? 'DELETE' : 'PUT', path`/me/${list}/${profile.name}`).then(lists.reload, notifyFailure);
  const isBlocked = isIn(lists.value?.blocked);
  const isAsked = isIn(lists.value?.outgoing);
  const isBefriended = isAsked || isIn(lists.value?.friends);
  const undo = isAsked ? 'Withdraw request' : 'Remove friend';
  return (
    <>
      {canBefriend && !isBlocked && (
        <Button
          label={isBefriended ? undo : 'Add friend'}
          icon={isBefriended ? UserMinus : UserPlus}
          onClick={toggle('friends', isBefriended)}
        />
      )}
      <Button label={isBlocked ? 'Unblock' : 'Block'} icon={Ban} onClick={toggle('blocks', isBlocked)} />
    </>
  );
}

async function signOut(): Promise<void> {
  const revoked = token.value;
  // Even if the server cannot be told, this browser must not stay signed in.
  await request('POST', '/auth/logout').catch(notifyFailure);
  forget(revoked);
  navigate('/');
}

function Profile({ profile }: Props): VNode {
  const [isInviting, setInviting] = useState(false);
  const isOwn = profile.id === me.value?.id;
  const actions = (
    <div class="row">
      <BotMark of={profile} />
      {!isOwn && <Button label="Challenge" icon={Swords} look="primary" onClick={() => setInviting(true)} />}
      {!isOwn && me.value && <Relations profile={profile} />}
      {isOwn && !profile.guest && <Button label="Sign out" icon={LogOut} onClick={signOut} />}
      {isOwn && profile.guest && <Button label="Sign in for rated play" look="primary" onClick={() => askToSignIn()} />}
    </div>
  );
  return (
    <Page title={profile.name} aside={actions}>
      <div class="columns">
        <div class="stack">
          {!profile.guest && <Ratings profile={profile} />}
          <History profile={profile} />
        </div>
        <div class="stack">
          <Results profile={profile} />
          {isOwn && !profile.guest && <Account />}
        </div>
      </div>
      {isInviting && <InviteDialog name={profile.name} onClose={() => setInviting(false)} />}
    </Page>
  );
}

export function PlayerPage({ id: name }: { id: string }): VNode {
  const profile = useLoaded(name, () => get<Api['Profile']>(path`/players/${name}`));
  if (hasCode(profile.error, 'not_found'))
    return <DeadEnd title="No such player" why={`No one here is called “${name}”.`} />;
  return <Await loaded={profile}>{(loaded) => <Profile profile={loaded} />}</Await>;
}
