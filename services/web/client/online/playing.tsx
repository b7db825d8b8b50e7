// The screen of a player in an online game.
import { signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import { opposite } from 'chessops/util';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Game } from '../api/types.ts';
import { BoardState } from '../board/state.ts';
import { secondsText } from '../chess/clock.ts';
import { rich, t } from '../language/translate.ts';
import { useEntryState } from '../shell/entry-state.ts';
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
import { Info } from './info.tsx';
import { link } from './link.ts';
import { PlayingTools, RematchOffer, SeatStatus, WaysOn } from './prompts.tsx';
import { ReportButton } from './report.tsx';
import { pointsText, useScore } from './score.ts';
import { Seat } from './seat.ts';
import { Change, SideBar, terms } from './sides.tsx';

/** Whether the panel is one long column, as in `styles/panel.css`. There the chat has room below the moves. */
const stacking = matchMedia('(width < 900px) and (orientation: portrait), (width < 600px), (height < 500px)');
const isStacked = signal(stacking.matches);
stacking.addEventListener('change', () => {
  isStacked.value = stacking.matches;
});

function Lag(): VNode | null {
  const lagMs = link.value?.state.value === 'open' ? link.value.lagMs.value : undefined;
  return lagMs === undefined ? null : (
    <span class={`presence ${lagMs > 300 ? 'slow' : 'here'}`}>{t('online.lag', { ms: lagMs })}</span>
  );
}

function Presence({ seat }: { seat: Seat }): VNode {
  return seat.absence.value ? (
    <span class="presence">{t('online.away')}</span>
  ) : (
    <span class="presence here usual">{t('online.online')}</span>
  );
}

function SeatTabs({ seat, board }: { seat: Seat; board: BoardState }): VNode {
  const [chosen, setTab] = useEntryState<'moves' | 'info' | 'chat'>('tab', 'moves');
  const hasChat = site.value.chat;
  const tabs = {
    moves: t('online.moves'),
    info: t('online.info'),
    ...(hasChat && !isStacked.value && { chat: t('online.chat') }),
  };
  const tab = chosen in tabs ? chosen : 'moves';
  return (
    <Tabs tabs={tabs} current={tab} onChange={setTab} marked={seat.chat.unread.value && 'chat'}>
      {tab === 'moves' && <Moves board={board} result={seat.result.value} />}
      {tab === 'info' && (
        <Info game={seat.mirror.game.value}>
          <ReportButton seat={seat} />
        </Info>
      )}
      {hasChat && (tab === 'chat' || isStacked.value) && <ChatPane seat={seat} />}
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
    () => announce(t('online.you-play', { color, name: first[opposite(color)].name, terms: terms(first) })),
    [first, color],
  );
  useEffect(() => {
    if (credit) announce(t('online.got-back', { color: credit.color, time: secondsText(credit.ms) }));
  }, [credit]);
  const points = useScore(game, color);
  const played = points ? points.own + points.other : 0;
  const score = points && played > 0 && { own: pointsText(points.own), other: pointsText(points.other) };

  const { rating_after, rating_change } = game[color];
  const detail = (
    <>
      {typeof rating_after === 'number' && (
        <p>
          {rich('online.your-rating', { rating: <b>{rating_after}</b> })} <Change by={rating_change} />
        </p>
      )}
      {played > 1 && score && <p>{t('online.your-score', score)}</p>}
    </>
  );
  return (
    <Table
      title={t('online.versus', { name: seat.opponent.name })}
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
        {score && <span>{t('online.score', score)}</span>}
      </p>
      {seat.rematch.offer.value ? <RematchOffer seat={seat} /> : <SeatStatus seat={seat} board={board} />}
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
