// A player's profile: ratings, results and games, and what a visitor or its owner can do there.
import '../styles/profile.css';
import { KeyRound, LogOut, Swords } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { account } from '../account/own.ts';
import { signOut } from '../account/session.ts';
import { get, path } from '../api/http.ts';
import { askToSignIn, me } from '../api/identity.ts';
import { hasCode } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { isCorrespondence } from '../chess/clock.ts';
import { dateText, t } from '../language/translate.ts';
import { InviteDialog } from '../lobby/invite.tsx';
import { useCurrent } from '../online/current.ts';
import { runningGames } from '../online/matches.ts';
import { BotMark } from '../online/sides.tsx';
import { useEntryState } from '../shell/entry-state.ts';
import { Button } from '../ui/controls.tsx';
import { CarefulButton } from '../ui/dialog.tsx';
import { Await, Card, DeadEnd, Page } from '../ui/page.tsx';
import { GroupLinks } from './groups.tsx';
import { History } from './history.tsx';
import { RatingGraph } from './rating-graph.tsx';
import { categoriesOf, categoryName, favouriteCategory, ratingText } from './ratings.ts';
import { Relations } from './relations.tsx';

type Props = { profile: Api['Profile'] };

function Ratings({ profile }: Props): VNode {
  const { name, ratings } = profile;
  const [shown, setShown] = useEntryState('speed', favouriteCategory(profile));
  const history = useCurrent(shown, () => get<Api['RatingHistory']>(path`/players/${name}/ratings/${shown}`));
  return (
    <Card title={t('player.ratings')}>
      <div class="speeds">
        {categoriesOf(profile).map((category) => (
          <button key={category} type="button" aria-pressed={category === shown} onClick={() => setShown(category)}>
            <span>{categoryName(category)}</span> <b dir="ltr">{ratingText(ratings[category])}</b>{' '}
            <span>{t('player.game-count', { count: ratings[category].games })}</span>
          </button>
        ))}
      </div>
      <Await loaded={history}>{({ points }) => <RatingGraph points={points} />}</Await>
    </Card>
  );
}

function Results({ profile: { results, created_at_ms, guest, bot } }: Props): VNode {
  return (
    <Card title={t('player.results')}>
      <dl class="totals">
        {(['wins', 'draws', 'losses'] as const).map((kind) => (
          <div key={kind}>
            <dt>{t(`player.total-${kind}`)}</dt>
            <dd>{results[kind]}</dd>
          </div>
        ))}
      </dl>
      <p class="soft">
        {t(`player.since-${guest ? 'guest' : bot ? 'bot' : 'member'}`, { date: dateText(created_at_ms) })}
      </p>
    </Card>
  );
}

function SignOut(): VNode {
  const button = { label: t('player.sign-out'), icon: LogOut };
  if (runningGames.value.every((game) => isCorrespondence(game.time_control)))
    return <Button {...button} onClick={signOut} />;
  const asks = { question: t('player.ask-sign-out'), detail: t('player.sign-out-detail'), answer: button.label };
  return <CarefulButton {...button} asks={{ ...asks, onConfirm: signOut }} />;
}

function Profile({ profile }: Props): VNode {
  const [isInviting, setInviting] = useState(false);
  const isOwn = profile.id === me.value?.id;
  const actions = (
    <div class="row">
      <BotMark of={profile} />
      {!isOwn && <Button label={t('shell.challenge')} icon={Swords} look="primary" onClick={() => setInviting(true)} />}
      {!isOwn && me.value && <Relations profile={profile} />}
      {isOwn && !profile.guest && <Button label={t('player.your-account')} icon={KeyRound} href="/account" />}
      {isOwn && !profile.guest && <SignOut />}
      {isOwn && profile.guest && (
        <Button label={t('player.sign-in-rated')} look="primary" onClick={() => askToSignIn()} />
      )}
    </div>
  );
  return (
    <Page title={profile.name} aside={actions}>
      {isOwn && <GroupLinks names={account.latest.value?.groups ?? []} />}
      <div class="columns">
        <div class="stack">
          {!profile.guest && <Ratings profile={profile} />}
          <History profile={profile} />
        </div>
        <div class="stack">
          <Results profile={profile} />
        </div>
      </div>
      {isInviting && <InviteDialog name={profile.name} onClose={() => setInviting(false)} />}
    </Page>
  );
}

export function PlayerPage({ id: name }: { id: string }): VNode {
  const profile = useCurrent(`${name} ${me.value?.name}`, () => get<Api['Profile']>(path`/players/${name}`));
  if (hasCode(profile.error, 'not_found') || hasCode(profile.error, 'bad_request'))
    return <DeadEnd title={t('player.no-player')} why={t('error.reason.no_such_player', { name })} />;
  return <Await loaded={profile}>{(loaded) => <Profile profile={loaded} />}</Await>;
}
