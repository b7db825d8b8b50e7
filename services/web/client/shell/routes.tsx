// Which screen a path shows. All but the ways into an online game are fetched only when they are opened.
// A new first segment also belongs in `SCREENS` in `src/lib.rs`.
import type { FunctionComponent, VNode } from 'preact';
import { hasAccount } from '../api/identity.ts';
import { speakFully } from '../language/choice.ts';
import { t } from '../language/translate.ts';
import { Lobby } from '../lobby/page.tsx';
import { GamePage } from '../online/page.tsx';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { DeadEnd, Waiting } from '../ui/page.tsx';
import { EmbedPage, TvPage } from '../watch/watching.tsx';
import { isMembersOnly } from './site.ts';

type Screen = FunctionComponent<{ id: string; part: string }>;

function lazy(load: () => Promise<Screen>, words?: 'console'): Screen {
  // Once it is here, going from one of its addresses to the next shows no blank frame.
  let Loaded: Screen | undefined;
  const fetchScreen = async (): Promise<void> => {
    if (!Loaded) [Loaded] = await Promise.all([load(), speakFully(words)]);
  };
  return (props) => {
    const { error } = useLoaded('screen', fetchScreen);
    if (Loaded) return <Loaded {...props} />;
    if (!error) return <Waiting />;
    return (
      <DeadEnd title={t('shell.not-loaded')} why={t('shell.not-loaded-why')}>
        <Button label={t('shell.reload')} look="primary" onClick={() => location.reload()} />
      </DeadEnd>
    );
  };
}

const ofAccounts = (name: keyof typeof import('../account/parts.ts') & `${string}Page`): Screen =>
  lazy(async () => (await import('../account/parts.ts'))[name]);

const ofConsole = (name: keyof typeof import('../console/console.ts')): Screen =>
  lazy(async () => (await import('../console/console.ts'))[name], 'console');

const Console = ofConsole('ConsolePage');
const Puzzles = lazy(async () => (await import('../puzzle/page.tsx')).PuzzlesPage);
const SignIn = ofAccounts('SignInPage');

const SCREENS: Record<string, Screen> = {
  '/': Lobby,
  '/local': lazy(async () => (await import('../local/page.tsx')).LocalPage),
  '/computer': lazy(async () => (await import('../computer/page.tsx')).ComputerPage),
  '/analysis': lazy(async () => (await import('../analysis/page.tsx')).AnalysisPage),
  '/editor': lazy(async () => (await import('../analysis/editor.tsx')).EditorPage),
  '/puzzles': Puzzles,
  '/puzzles/:id': Puzzles,
  '/leaderboards': lazy(async () => (await import('../lobby/leaderboards.tsx')).LeaderboardsPage),
  '/groups/:id': lazy(async () => (await import('../player/group-page.tsx')).GroupPage),
  '/tv': TvPage,
  '/events': lazy(async () => (await import('../watch/events.tsx')).EventsPage),
  '/events/:id': lazy(async () => (await import('../watch/events.tsx')).EventPage),
  '/tournaments': lazy(async () => (await import('../tournament/list.tsx')).TournamentsPage),
  '/tournament/:id': lazy(async () => (await import('../tournament/page.tsx')).TournamentPage),
  '/game/:id': GamePage,
  '/embed/:id': EmbedPage,
  '/player/:id': lazy(async () => (await import('../player/page.tsx')).PlayerPage),
  '/account': ofAccounts('AccountPage'),
  '/sign-in': SignIn,
  '/sign-in/:id': ofAccounts('CallbackPage'),
  '/recover': ofAccounts('RecoverPage'),
  '/confirm': ofAccounts('ConfirmPage'),
  '/privacy': ofAccounts('PrivacyPage'),
  '/terms': ofAccounts('TermsPage'),
  '/setup': ofConsole('SetupPage'),
  '/console': Console,
  '/console/:id': Console,
};

const NotFound: Screen = () => <DeadEnd title={t('shell.no-page')} why={t('shell.no-page-why')} />;

/** The screens that show nothing of the site's members. */
const OPEN_TO_ALL = /^\/(local|computer|editor|analysis|setup|sign-in\/callback|recover|confirm|privacy|terms)$/;

/** Whether the form for signing in stands in for the screen. The address stays, so signing in leads on to it. */
export function needsSignIn({ pathname, searchParams }: URL): boolean {
  if (hasAccount.value) return false;
  if (/^\/(sign-in$|account|console)/.test(pathname)) return true;
  return isMembersOnly.value && (!OPEN_TO_ALL.test(pathname) || searchParams.has('game'));
}

/** Unlike decodeURIComponent, this does not throw on a mangled link. */
const unescaped = (segment: string): string =>
  new URLSearchParams(`id=${segment.replace(/[+&]/g, encodeURIComponent)}`).get('id') ?? '';

export function screenAt(url: URL): VNode {
  const [first = '', id = '', part = ''] = url.pathname.split('/').filter(Boolean).map(unescaped);
  const Shown = needsSignIn(url) ? SignIn : (SCREENS[id ? `/${first}/:id` : `/${first}`] ?? NotFound);
  // A screen that began before the site turned out to be members-only has opened its sockets without the token.
  return <Shown key={`${url.pathname} ${isMembersOnly.value}`} id={id} part={part} />;
}
