// A spectator's screens for one game at a time: by its link, on TV, and as a bare board to embed.
import { computed } from '@preact/signals';
import { opposite } from 'chessops/util';
import { Eye, Medal, Monitor, SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { path } from '../api/http.ts';
import type { Socket } from '../api/socket.ts';
import type { Game } from '../api/types.ts';
import { Board } from '../board/board.tsx';
import { BoardState } from '../board/state.ts';
import { explanation, headline } from '../chess/result.ts';
import { variantName } from '../chess/variants.ts';
import { t } from '../language/translate.ts';
import { ConnectionBanner } from '../online/connection.tsx';
import { Info } from '../online/info.tsx';
import type { Mirror } from '../online/mirror.ts';
import { delayText, pairing, SideBar, terms } from '../online/sides.tsx';
import { useIsStalled } from '../online/stall.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { isMembersOnly } from '../shell/site.ts';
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

export const useSpectatorBoard = (mirror: Mirror): BoardState =>
  useOwned(() => new BoardState({ line: mirror.line, mover: computed(() => undefined), play() {} }));

export function DelayBadge({ game }: { game: Game }): VNode | null {
  if (game.broadcast_delay_s)
    return <span class="badge strong">{t('watch.delayed', { delay: delayText(game.broadcast_delay_s) })}</span>;
  return game.status === 'active' ? <span class="badge live">{t('watch.live')}</span> : null;
}

function Spectator({ mirror, socket, title }: { mirror: Mirror; socket: Socket; title?: string }): VNode {
  const board = useSpectatorBoard(mirror);
  const [tab, setTab] = useEntryState<'moves' | 'info'>('tab', 'moves');
  const isStalled = useIsStalled(mirror, socket);
  const game = mirror.game.value;
  const result = mirror.result.value;
  const height = board.shown.value.position.pockets ? 590 : 500;
  const note = isStalled ? t('online.stalled') : game.paused ? t('error.reason.game_paused') : undefined;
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
            <Eye size={15} /> {t('watch.viewers', { count: game.viewers })}
          </span>
        )}
      </p>
      <Status board={board} result={result} text={note && <small>{note}</small>}>
        <DelayBadge game={game} />
      </Status>
      <Tabs tabs={{ moves: t('online.moves'), info: t('online.info') }} current={tab} onChange={setTab}>
        {tab === 'moves' && <Moves board={board} result={result} />}
        {tab === 'info' && (
          <Info game={game}>
            {!isMembersOnly.value && (
              <CopyField
                label={t('watch.embed')}
                text={`<iframe src="${location.origin}/embed/${mirror.id}" width="400" height="${height}"></iframe>`}
              />
            )}
          </Info>
        )}
      </Tabs>
      <Navigation board={board} watching />
      <div class="tools minor">
        {game.tournament_id ? (
          <Button
            label={t('online.to-tournament')}
            icon={Medal}
            look="tool"
            href={path`/tournament/${game.tournament_id}`}
          />
        ) : (
          <Button label={t('watch.more-games')} icon={Monitor} look="tool" href="/events" />
        )}
        {result && (
          <Button label={t('online.analyse')} icon={SearchCheck} look="tool" href={`/analysis?game=${mirror.id}`} />
        )}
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
      {mirror ? <Spectator mirror={mirror} socket={socket} /> : <Waiting />}
    </>
  );
}

export function TvPage(): VNode {
  const [mirror, { socket }] = useOneGame('/ws/watch/tv');
  const nothingOn = <DeadEnd title={t('watch.nothing-on')} why={t('watch.nothing-on-why')} />;
  return (
    <>
      <ConnectionBanner socket={socket} />
      {mirror && (
        <Spectator
          key={mirror.id}
          mirror={mirror}
          socket={socket}
          title={t('watch.tv', { pairing: pairing(mirror.game.value) })}
        />
      )}
      {!mirror && (socket.state.value === 'open' ? nothingOn : <Waiting />)}
    </>
  );
}

function BareBoard({ mirror }: { mirror: Mirror }): VNode {
  const board = useSpectatorBoard(mirror);
  const game = mirror.game.value;
  const result = mirror.result.value;
  const side = board.orientation.value;
  const { variant } = board.shown.value;
  useTitle(pairing(game));
  return (
    <>
      <h1 class="unseen">{pairing(game)}</h1>
      <div class="stage embedded">
        <SideBar mirror={mirror} board={board} color={opposite(side)}>
          <DelayBadge game={game} />
        </SideBar>
        <Board board={board}>
          {result && (
            <p class="verdict" role="status" dir="auto">
              <b>{headline(result)}</b> <small>{explanation(result)}</small>
            </p>
          )}
        </Board>
        <SideBar mirror={mirror} board={board} color={side}>
          {variant !== 'standard' && <span class="badge">{variantName(variant)}</span>}
        </SideBar>
      </div>
    </>
  );
}

export function EmbedPage({ id }: { id: string }): VNode {
  const [mirror, { socket }] = useOneGame(path`/ws/watch/${id}`);
  if (mirror) return <BareBoard mirror={mirror} />;
  return <Waiting text={socket.state.value === 'lost' ? t('watch.not-begun') : undefined} />;
}
