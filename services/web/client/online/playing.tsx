// The screen of a player in an online game.
import { signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import { opposite } from 'chessops/util';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { get, path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import { BoardState } from '../board/state.ts';
import { secondsText } from '../chess/clock.ts';
import { Later } from '../correspondence/later.tsx';
import { rich, t } from '../language/translate.ts';
import { categoryOf, ratingText } from '../player/ratings.ts';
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
import { TournamentPart } from '../tournament/later.tsx';
import { useLoaded, useOwned } from '../ui/lifetime.ts';
import { Tabs } from '../ui/tabs.tsx';
import { useFocusReports } from './attention.ts';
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

function Presence({ seat }: { seat: Seat }): VNode | null {
  if (seat.isCorrespondence) return null;
  return seat.absence.value ? (
    <span class="presence">{t('online.away')}</span>
  ) : (
    <span class="presence here usual">{t('online.online')}</span>
  );
}

/** The game knows only whether the rating was provisional before it. The profile says whether it still is. */
function RatingAfter({ game, side, rating }: { game: Game; side: Api['Side']; rating: number }): VNode {
  const profile = useLoaded(side.id, async () =>
    side.provisional ? get<Api['Profile']>(path`/players/${side.name}`) : undefined,
  );
  const { provisional } = profile.value?.ratings[categoryOf(game)] ?? side;
  return <b dir="ltr">{ratingText({ rating, provisional })}</b>;
}

function SeatTabs({ seat, board }: { seat: Seat; board: BoardState }): VNode {
  const [chosen, setTab] = useEntryState<'moves' | 'info' | 'chat' | 'notes'>('tab', 'moves');
  const hasChat = site.value.chat;
  const tabs = {
    moves: t('online.moves'),
    info: t('online.info'),
    ...(hasChat && !isStacked.value && { chat: t('online.chat') }),
    ...(seat.isCorrespondence && { notes: t('online.notes') }),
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
      {tab === 'notes' && <Later>{({ NotePane }) => <NotePane seat={seat} />}</Later>}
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
  useFocusReports(seat);
  useWakeLock(!result && !seat.isCorrespondence);
  const [isPlanning, setPlanning] = useState(false);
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

  if (isPlanning) return <Later>{({ Planner }) => <Planner seat={seat} onClose={() => setPlanning(false)} />}</Later>;

  const { tournament_id } = game;
  const { rating_after, rating_change } = game[color];
  const detail = (
    <>
      {typeof rating_after === 'number' && (
        <p>
          {rich('online.your-rating', { rating: <RatingAfter game={game} side={game[color]} rating={rating_after} /> })}{' '}
          <Change by={rating_change} />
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
      {seat.isCorrespondence && (
        <Later>{({ TurnTools }) => <TurnTools seat={seat} onPlan={() => setPlanning(true)} />}</Later>
      )}
      {tournament_id && (
        <TournamentPart>{({ SeatNotes }) => <SeatNotes seat={seat} id={tournament_id} />}</TournamentPart>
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
