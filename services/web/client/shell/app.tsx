// The frame around every screen: the header, notices, and the live region that screen readers listen to.
import {
  CircleUserRound,
  Eye,
  LayoutDashboard,
  LogIn,
  Medal,
  SearchCheck,
  Settings,
  Swords,
  Target,
  Trophy,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { AccountDialogs } from '../account/later.tsx';
import { account } from '../account/own.ts';
import { path } from '../api/http.ts';
import { askToSignIn, hasAccount, me } from '../api/identity.ts';
import { t } from '../language/translate.ts';
import { unanswered } from '../lobby/inbox.ts';
import { gamesToMoveIn } from '../online/matches.ts';
import { Button } from '../ui/controls.tsx';
import { later } from '../ui/later.tsx';
import { address } from './location.ts';
import { announcements, notice, notify } from './notices.ts';
import { Ongoing } from './ongoing.tsx';
import { needsSignIn, screenAt } from './routes.tsx';
import { isMembersOnly, site } from './site.ts';
import { storageFailed } from './storage.ts';

const SECTIONS = [
  { name: 'play', href: '/', icon: Swords, covers: /^\/(local|computer|$)/ },
  { name: 'puzzles', href: '/puzzles', icon: Target, covers: /^\/puzzles/ },
  { name: 'tournaments', href: '/tournaments', icon: Medal, covers: /^\/tournament/ },
  { name: 'watch', href: '/events', icon: Eye, covers: /^\/(events|tv)/ },
  { name: 'analyse', href: '/analysis', icon: SearchCheck, covers: /^\/(analysis|editor)/ },
  { name: 'leaders', href: '/leaderboards', icon: Trophy, covers: /^\/leaderboards/ },
] as const;

const SettingsPart = later(() => import('../settings/dialog.tsx'));

function Header(): VNode {
  const [isSetting, setSetting] = useState(false);
  const close = (): void => setSetting(false);
  const player = me.value;
  const incoming = unanswered.value + gamesToMoveIn.value.length;
  const own = account.latest.value;
  const isShutOut = isMembersOnly.value && !hasAccount.value;
  const isSigningIn = needsSignIn(address.value);
  return (
    <header class={isShutOut ? 'bare' : undefined}>
      <a class="brand" href="/">
        <img src="/icon.svg" alt="" width="28" height="28" />
        <span>{site.value.name}</span>
      </a>
      {!isShutOut && (
        <nav aria-label={t('shell.sections')}>
          {SECTIONS.map(({ name, href, icon: Icon, covers }) => (
            <a key={href} href={href} aria-current={covers.test(address.value.pathname) ? 'page' : undefined}>
              <Icon size={18} />
              <span>{t(`shell.section-${name}`)}</span>
              {href === '/' && incoming > 0 && <span class="badge strong">{incoming}</span>}
            </a>
          ))}
          <Ongoing />
        </nav>
      )}
      <div class="account">
        {own && (own.roles.length > 0 || own.needs_second_factor) && (
          <Button label={t('shell.console')} icon={LayoutDashboard} look="quiet" href="/console" />
        )}
        {player && (
          <Button label={player.name} icon={CircleUserRound} look="quiet" href={path`/player/${player.name}`} />
        )}
        {!hasAccount.value && !isSigningIn && (
          <Button label={t('shell.sign-in')} icon={LogIn} look="quiet" onClick={() => askToSignIn()} />
        )}
      </div>
      <Button label={t('shell.settings')} icon={Settings} look="icon" onClick={() => setSetting(true)} />
      {isSetting && (
        <SettingsPart onFailure={close}>{({ SettingsDialog }) => <SettingsDialog onClose={close} />}</SettingsPart>
      )}
      {!isSigningIn && <AccountDialogs />}
    </header>
  );
}

function Messages(): VNode {
  const isUnsaved = storageFailed.value;
  useEffect(() => {
    if (isUnsaved) notify(t('shell.storage-failed'));
  }, [isUnsaved]);
  return (
    <>
      <div role="status">
        {notice.value && (
          <p class="notice">
            {notice.value.text}{' '}
            {notice.value.href && <a href={notice.value.href}>{notice.value.action ?? t('shell.answer')}</a>}
          </p>
        )}
      </div>
      <div class="unseen" aria-live="polite" id="announcer">
        {announcements.value.map(({ id, text }) => (
          <p key={id}>{text}</p>
        ))}
      </div>
    </>
  );
}

export function App(): VNode {
  const { pathname } = address.value;
  const main = useRef<HTMLElement>(null);
  const firstPath = useRef(pathname);
  // A page load would start a keyboard or a screen reader at the new screen, and so should a link.
  useEffect(() => {
    if (pathname !== firstPath.current && !main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    firstPath.current = pathname;
  }, [pathname]);
  return (
    <>
      {!pathname.startsWith('/embed/') && <Header />}
      <main ref={main} tabIndex={-1}>
        {screenAt(address.value)}
      </main>
      <Messages />
    </>
  );
}
