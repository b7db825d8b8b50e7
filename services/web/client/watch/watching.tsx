// A spectator's screens for one game at a time: by its link, on TV, and as a bare board to embed.
import { computed } from '@preact/signals';
import { opposite } from 'chessops/util';
import { Eye, Monitor, SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../api/http.ts';
import type { Game } from '../api/types.ts';
import { Board } from '../board/board.tsx';
import { BoardState } from '../board/state.ts';
import { ConnectionBanner } from '../online/connection.tsx';
import type { Mirror } from '../online/mirror.ts';
import { delayText, Info, pairing, SideBar, terms } from '../online/sides.tsx';
import { useTitle } from '../shell/tab.ts';
import { useCommentary } from '../table/commentary.ts';
import { Moves } from '../table/moves.tsx';
import { Navigation } from '../table/navigation.tsx';
import { Status } from '../table/status.tsx';
import { Table } from '../table/table.tsx';
import { Button } from '../ui/controls.tsx';
import { useOwned } from '../ui/lifetime.ts';
import { DeadEnd, Waiting } from '../ui/page.tsx';
import { CopyField } from '../ui/share.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Broadcast } from './broadcast.ts';

const TABS = ['Moves', 'Info'] as const;

const useSpectatorBoard = (mirror: Mirror): BoardState =>
  useOwned(() => new BoardState({ line: mirror.line, mover: computed(() => undefined), play() {} }));

export function DelayBadge({ game }: { game: Game }): VNode | null {
  if (game.broadcast_delay_s) return <span class="badge strong">Delayed by {delayText(game.broadcast_delay_s)}</span>;
  return game.status === 'active' ? <span class="badge live">Live</span> : null;
}

function Spectator({ mirror, title }: { mirror: Mirror; title?: string }): VNode {
  const board = useSpectatorBoard(mirror);
  const [tab, setTab] = useState<(typeof TABS)[number]>('Moves');
  const game = mirror.game.value;
  const result = mirror.result.value;
  useCommentary(mirror, undefined);
  return (
    <Table
      title={title ?? pairing(game)}
      board={board}
      player={(color) => <SideBar mirror={mirror} board={board} color={color} />}
    >
      <p class="terms">
        <span>{terms(game)}</span>
        {!!game.viewers && (
          <span>
            <Eye size={15} /> {game.viewers} watching
          </span>
        )}
      </p>
      <Status board={board} result={result}>
        <DelayBadge game={game} />
      </Status>
      <Tabs tabs={Object.fromEntries(TABS.map((name) => [name, name]))} current={tab} onChange={setTab}>
        {tab === 'Moves' && <Moves board={board} result={result} />}
        {tab === 'Info' && (
          <Info game={game}>
            <CopyField
              label="Embed"
              text={`<iframe src="${location.origin}/embed/${mirror.id}" width="400" height="500"></iframe>`}
            />
          </Info>
        )}
      </Tabs>
      <Navigation board={board} watching />
      <div class="tools minor">
        <Button label="More games" icon={Monitor} look="tool" href="/events" />
        {result && <Button label="Analyse" icon={SearchCheck} look="tool" href={`/analysis?game=${mirror.id}`} />}
      </div>
    </Table>
  );
}

function useOneGame(socketPath: string): [Mirror | undefined, Broadcast] {
  const broadcast = useOwned(() => new Broadcast(socketPath, 'latest'));
  return [broadcast.games.value[0], broadcast];
}

export function Watching({ id }: { id: string }): VNode {
  const [mirror, { socket }] = useOneGame(path`/ws/watch/${id}`);
  return (
    <>
      <ConnectionBanner socket={socket} />
      {mirror ? <Spectator mirror={mirror} /> : <Waiting />}
    </>
  );
}

export function TvPage(): VNode {
  const [mirror, { socket }] = useOneGame('/ws/watch/tv');
  const nothingOn = (
    <DeadEnd
      title="Nothing is on"
      why="TV shows the highest-rated live game, and starts by itself when there is one."
    />
  );
  return (
    <>
      <ConnectionBanner socket={socket} />
      {mirror && <Spectator key={mirror.id} mirror={mirror} title={`TV: ${pairing(mirror.game.value)}`} />}
      {!mirror && (socket.state.value === 'open' ? nothingOn : <Waiting />)}
    </>
  );
}

function BareBoard({ mirror }: { mirror: Mirror }): VNode {
  const board = useSpectatorBoard(mirror);
  const game = mirror.game.value;
  const side = board.orientation.value;
  useTitle(pairing(game));
  return (
    <>
      <h1 class="unseen">{pairing(game)}</h1>
      <div class="stage embedded">
        <SideBar mirror={mirror} board={board} color={opposite(side)}>
          <DelayBadge game={game} />
        </SideBar>
        <Board board={board} />
        <SideBar mirror={mirror} board={board} color={side} />
      </div>
    </>
  );
}

export function EmbedPage({ id }: { id: string }): VNode {
  const [mirror, { socket }] = useOneGame(path`/ws/watch/${id}`);
  if (mirror) return <BareBoard mirror={mirror} />;
  return (
    <Waiting text={socket.state.value === 'lost' ? 'This game has not begun, or cannot be reached.' : undefined} />
  );
}
