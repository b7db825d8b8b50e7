// The screen of a player in an online game.
import { signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import { opposite } from 'chessops/util';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Game } from '../api/types.ts';
import { BoardState } from '../board/state.ts';
import { SIDE_NAMES } from '../chess/result.ts';
import { announce } from '../shell/notices.ts';
import { settings } from '../shell/settings.ts';
import { site } from '../shell/site.ts';
import { useWakeLock } from '../shell/tab.ts';
import { useCommentary } from '../table/commentary.ts';
import { Moves } from '../table/moves.tsx';
import { Navigation } from '../table/navigation.tsx';
import { ResultCard } from '../table/result-card.tsx';
import { Table } from '../table/table.tsx';
import { useOwned } from '../ui/lifetime.ts';
import { Tabs } from '../ui/tabs.tsx';
import { ChatCall, ChatPane } from './chat-pane.tsx';
import { ConnectionBanner } from './connection.tsx';
import { link } from './link.ts';
import { PlayingTools, RematchOffer, SeatStatus, WaysOn } from './prompts.tsx';
import { ReportButton } from './report.tsx';
import { Seat } from './seat.ts';
import { pointsText, tally } from './series.ts';
import { Change, Info, SideBar, seconds, terms } from './sides.tsx';

const TABS = ['Moves', 'Info', 'Chat'] as const;

/** Whether the panel is one long column, as in `styles/panel.css`. There the chat has room below the moves. */
const stacking = matchMedia('(width < 900px) and (orientation: portrait), (width < 600px), (height < 500px)');
const isStacked = signal(stacking.matches);
stacking.addEventListener('change', () => {
  isStacked.value = stacking.matches;
});

function Lag(): VNode | null {
  const lagMs = link.value?.state.value === 'open' ? link.value.lagMs.value : undefined;
  return lagMs === undefined ? null : <span class={`presence ${lagMs > 300 ? 'slow' : 'here'}`}>{lagMs} ms lag</span>;
}

function Presence({ seat }: { seat: Seat }): VNode {
  return seat.absence.value ? <span class="presence">Away</span> : <span class="presence here usual">Online</span>;
}

function SeatTabs({ seat, board }: { seat: Seat; board: BoardState }): VNode {
  const [chosen, setTab] = useState<(typeof TABS)[number]>('Moves');
  const hasChat = site.value.chat;
  const tabs = isStacked.value || !hasChat ? TABS.slice(0, 2) : TABS;
  const tab = tabs.includes(chosen) ? chosen : 'Moves';
  return (
    <Tabs
      tabs={Object.fromEntries(tabs.map((name) => [name, name]))}
      current={tab}
      onChange={setTab}
      marked={seat.chat.unread.value && 'Chat'}
    >
      {tab === 'Moves' && <Moves board={board} result={seat.result.value} />}
      {tab === 'Info' && (
        <Info game={seat.mirror.game.value}>
          <ReportButton seat={seat} />
        </Info>
      )}
      {hasChat && (tab === 'Chat' || isStacked.value) && <ChatPane seat={seat} />}
    </Tabs>
  );
}

export function Playing({ first, color }: { first: Game; color: Color }): VNode {
  const seat = useOwned(() => new Seat(first, color));
  const board = useOwned(() => new BoardState(seat, color));
  const game = seat.mirror.game.value;
  const result = seat.result.value;
  const credit = seat.mirror.credit.value;
  useCommentary(seat, color);
  useWakeLock(!result);
  useEffect(
    () => announce(`You play ${color} against ${first[opposite(color)].name}. ${terms(first)}.`),
    [first, color],
  );
  useEffect(() => {
    if (credit) announce(`${SIDE_NAMES[credit.color]} got ${seconds(credit.ms)} back after an interruption.`);
  }, [credit]);
  const series = useMemo(() => tally(game, color), [game.status]);
  const score = series.own + series.other > 0 && `${pointsText(series.own)} – ${pointsText(series.other)}`;

  const { rating, rating_change } = game[color];
  const detail = (
    <>
      {typeof rating_change === 'number' && (
        <p>
          Your rating: <b>{rating + rating_change}</b> <Change by={rating_change} />
        </p>
      )}
      {series.own + series.other > 1 && <p>Your score against them: {score}</p>}
    </>
  );
  return (
    <Table
      title={`vs ${seat.opponent.name}`}
      yourTurn={board.game.mover.value === color && game.turn === color}
      board={board}
      unconfirmed={!!seat.moves.pending.value && board.isLive.value}
      zen={settings.value.zen && !result}
      player={(side) => (
        <SideBar
          mirror={seat.mirror}
          board={board}
          color={side}
          aside={side !== color && isStacked.value && <ChatCall seat={seat} />}
        >
          {side === color ? <Lag /> : <Presence seat={seat} />}
        </SideBar>
      )}
      overlay={
        result && (
          <ResultCard board={board} result={result} viewer={color} detail={detail}>
            <WaysOn seat={seat} />
          </ResultCard>
        )
      }
    >
      <ConnectionBanner socket={link.value} />
      <p class="terms">
        <span>{terms(game)}</span>
        {score && <span>Score {score}</span>}
      </p>
      {seat.rematchOffer.value === opposite(color) ? (
        <RematchOffer seat={seat} />
      ) : (
        <SeatStatus seat={seat} board={board} />
      )}
      <SeatTabs seat={seat} board={board} />
      <Navigation board={board} />
      {result ? (
        <div class="tools">
          <WaysOn seat={seat} look="tool" />
        </div>
      ) : (
        <PlayingTools seat={seat} />
      )}
    </Table>
  );
}
