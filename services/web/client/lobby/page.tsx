// The first screen: every way into a game.
import { Bot, Link2, Megaphone, Users, WifiOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { hasAccount } from '../api/identity.ts';
import { t } from '../language/translate.ts';
import { isOnline } from '../shell/offline.ts';
import { PageLinks } from '../shell/page-links.tsx';
import { useTitle } from '../shell/tab.ts';
import { OpenTournaments } from '../tournament/later.tsx';
import { Button } from '../ui/controls.tsx';
import { later } from '../ui/later.tsx';
import { Way } from '../ui/page.tsx';
import { LiveGames } from '../watch/live-games.tsx';
import { Bots } from './bots.tsx';
import { Friends } from './friends.tsx';
import { TopPlayers } from './leaders.tsx';
import { useLiveLobby } from './live.ts';
import { OpenGames } from './open-games.tsx';
import { Pairing } from './pairing.tsx';
import { WaitingList } from './waiting-list.tsx';

const InvitePart = later(() => import('./invite.tsx'));

export function Lobby(): VNode {
  useTitle(t('lobby.title'));
  /** The name to challenge while the dialog is open; blank makes a link. */
  const [invited, setInvited] = useState<string | undefined>(undefined);
  const [isPosting, setPosting] = useState(false);
  const close = (): void => {
    setInvited(undefined);
    setPosting(false);
  };
  useLiveLobby();
  return (
    <div class="page">
      <h1 class="unseen">{t('lobby.title')}</h1>
      {!isOnline.value && (
        <p class="card row" role="status">
          <WifiOff size={18} /> {t('lobby.offline-note')}
        </p>
      )}
      <WaitingList />
      <OpenTournaments />
      <div class="columns lobby">
        <Pairing />
        <OpenGames />
        <div class="ways">
          <button type="button" onClick={() => setInvited('')}>
            <Way icon={Link2} title={t('lobby.play-friend')} note={t('lobby.play-friend-note')} />
          </button>
          <button type="button" onClick={() => setPosting(true)}>
            <Way icon={Megaphone} title={t('lobby.post')} note={t('lobby.post-note')} />
          </button>
          <a href="/computer">
            <Way icon={Bot} title={t('lobby.play-computer')} note={t('lobby.play-computer-note')} />
          </a>
          <a href="/local">
            <Way icon={Users} title={t('lobby.play-here')} note={t('lobby.play-here-note')} />
          </a>
        </div>
        <LiveGames most={6} aside={<Button label={t('lobby.more')} look="quiet" href="/events" />} />
        <div class="stack">
          {hasAccount.value && <Friends onChallenge={setInvited} />}
          <Bots onChallenge={setInvited} />
          <TopPlayers />
        </div>
      </div>
      <PageLinks />
      {(invited !== undefined || isPosting) && (
        <InvitePart onFailure={close}>
          {({ InviteDialog }) => <InviteDialog name={invited} isPublic={isPosting} onClose={close} />}
        </InvitePart>
      )}
    </div>
  );
}
