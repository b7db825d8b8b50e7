// Which screen a path shows. The screens that need no server are fetched only when they are opened.
// A new first segment also belongs in `SCREENS` in `src/lib.rs`.
import type { FunctionComponent, VNode } from 'preact';
import { LeaderboardsPage } from '../lobby/leaderboards.tsx';
import { Lobby } from '../lobby/page.tsx';
import { GamePage } from '../online/page.tsx';
import { PlayerPage } from '../player/page.tsx';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { DeadEnd, Waiting } from '../ui/page.tsx';
import { EventPage, EventsPage } from '../watch/events.tsx';
import { EmbedPage, TvPage } from '../watch/watching.tsx';

type Screen = FunctionComponent<{ id: string }>;

const lazy =
  (load: () => Promise<FunctionComponent>): Screen =>
  () => {
    const { value: Loaded, error } = useLoaded('screen', load);
    if (Loaded) return <Loaded />;
    if (!error) return <Waiting />;
    return (
      <DeadEnd title="This screen did not load" why="The connection dropped, or flagfall has been updated.">
        <Button label="Reload" look="primary" onClick={() => location.reload()} />
      </DeadEnd>
    );
  };

const SCREENS: Record<string, Screen> = {
  '/': Lobby,
  '/local': lazy(async () => (await import('../local/page.tsx')).LocalPage),
  '/computer': lazy(async () => (await import('../computer/page.tsx')).ComputerPage),
  '/analysis': lazy(async () => (await import('../analysis/page.tsx')).AnalysisPage),
  '/editor': lazy(async () => (await import('../analysis/editor.tsx')).EditorPage),
  '/leaderboards': LeaderboardsPage,
  '/tv': TvPage,
  '/events': EventsPage,
  '/events/:id': EventPage,
  '/game/:id': GamePage,
  '/embed/:id': EmbedPage,
  '/player/:id': PlayerPage,
};

const NotFound: Screen = () => (
  <DeadEnd title="No such page" why="This link leads nowhere. Check that it was copied whole." />
);

export function screenAt(pathname: string): VNode {
  const [first = '', escaped] = pathname.split('/').filter(Boolean);
  // Unlike decodeURIComponent, this does not throw on a mangled link.
  const id = new URLSearchParams(`id=${escaped?.replace(/[+&]/g, encodeURIComponent) ?? ''}`).get('id') ?? '';
  const Shown = SCREENS[id ? `/${first}/:id` : `/${first}`] ?? NotFound;
  return <Shown key={pathname} id={id} />;
}
