// What `/tournament/{id}` shows to its players, its audience and its arbiter.
import '../styles/tournament-notes.css';
import '../styles/tournament.css';
import '../styles/sheets.css';
import '../styles/bracket.css';
import '../styles/podium.css';
import '../styles/projector.css';
import '../styles/tournament-print.css';
import { Scale } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { hasCode } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { openGame } from '../online/matches.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { messageOf } from '../shell/notices.ts';
import { useWakeLock } from '../shell/tab.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { later } from '../ui/later.tsx';
import { Await, DeadEnd, Page } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { About } from './about.tsx';
import { ArbiterBar } from './arbiter.tsx';
import { Boards } from './boards.tsx';
import { Bracket } from './bracket.tsx';
import { CrossTable } from './cross-table.tsx';
import { Entrants } from './entrants.tsx';
import { EntryButtons } from './entry.tsx';
import { Pairings } from './pairings.tsx';
import { outlook, placeText } from './place.ts';
import { Projector } from './projector.tsx';
import { isOver, type Paging, routeOf, type Shown, type Tournament, useTournament } from './read.ts';
import { Stage } from './stage.tsx';
import { Podium, Standings, TeamScore } from './standings.tsx';
import { summary } from './words.ts';

type Tab = 'bracket' | 'standings' | 'pairings' | 'cross_table' | 'boards' | 'entrants';

const EvidencePart = later(() => import('../evidence/event.tsx'));

const pageOf = ({ tournament_id }: Tournament): string => `/tournament/${tournament_id}`;

function tabsOf(tournament: Tournament): Partial<Record<Tab, string>> {
  const { system, round, over_the_board, is_arbiter } = tournament;
  const entrants = is_arbiter && !isOver(tournament) && { entrants: t('tournament.players') };
  if (round === 0) return entrants || { standings: t('tournament.players') };
  return {
    ...(system === 'knockout' && { bracket: t('tournament.bracket') }),
    standings: t('watch.standings'),
    pairings: system === 'arena' ? t('tournament.games') : t('tournament.pairings'),
    ...(system !== 'knockout' && { cross_table: t('tournament.cross-table') }),
    ...(!over_the_board && { boards: t('watch.boards') }),
    ...entrants,
  };
}

/** The socket usually takes a player to a new game first. One who has come here from their game is left alone. */
function useWayToBoard({ my_game_id }: Tournament): void {
  const known = useRef(my_game_id);
  useEffect(() => {
    if (my_game_id && my_game_id !== known.current) openGame(my_game_id);
  }, [my_game_id]);
}

function Own({ tournament, onChange }: Shown): VNode {
  const { me, my_game_id, round } = tournament;
  useWayToBoard(tournament);
  // A phone that has gone to sleep would miss the start of the round.
  useWakeLock(!!me && !me.withdrawn && !tournament.over_the_board && !isOver(tournament));
  return (
    <div class="own row">
      {me && (round > 0 || !isOver(tournament)) && (
        <p>
          <b>{round > 0 ? placeText(tournament, me) : t('tournament.entered')}</b>{' '}
          {!my_game_id && <small>{outlook(tournament, me)}</small>}
        </p>
      )}
      {my_game_id && <Button label={t('tournament.to-game')} look="primary" href={`/game/${my_game_id}`} />}
      <EntryButtons tournament={tournament} onChange={onChange} />
    </div>
  );
}

const Pages = ({ previous, next }: Paging): VNode | null =>
  previous || next ? (
    <div class="row even">
      <Button label={t('tournament.previous')} disabled={!previous} onClick={() => previous?.()} />
      <Button label={t('tournament.next')} disabled={!next} onClick={() => next?.()} />
    </div>
  ) : null;

function Overview({ paging, problem, ...shown }: Shown & { paging: Paging; problem?: string }): VNode {
  const { tournament, onChange } = shown;
  const [chosen, choose] = useEntryState<Tab | undefined>('tab', undefined);
  const tabs = tabsOf(tournament);
  const tab = chosen && chosen in tabs ? chosen : (Object.keys(tabs)[0] as Tab);
  const started = (): void => {
    choose('pairings');
    onChange();
  };
  const fairPlay = tournament.is_arbiter && tournament.round > 0 && !tournament.over_the_board && (
    <Button label={t('evidence.title')} icon={Scale} href={`${pageOf(tournament)}/fair-play`} />
  );
  return (
    <div class="tournament">
      <Page title={tournament.name} aside={<Stage tournament={tournament} />}>
        <p class="soft terms-line">{summary(tournament)}</p>
        <Problem text={problem} />
        <div class="commands">
          {tournament.is_arbiter && !isOver(tournament) ? (
            <ArbiterBar {...shown} onStarted={started}>
              {fairPlay}
            </ArbiterBar>
          ) : (
            fairPlay
          )}
          <Own {...shown} />
        </div>
        <TeamScore tournament={tournament} />
        <Podium tournament={tournament} />
        <div class="columns">
          <div class="card sheets">
            <Tabs tabs={tabs} current={tab} onChange={choose}>
              <h2 class="printed">{tabs[tab]}</h2>
              {tab === 'bracket' && <Bracket tournament={tournament} />}
              {tab === 'standings' && <Standings tournament={tournament} />}
              {tab === 'pairings' && <Pairings {...shown} />}
              {tab === 'cross_table' && <CrossTable tournament={tournament} />}
              {tab === 'boards' && <Boards tournament={tournament} />}
              {tab === 'entrants' && <Entrants {...shown} />}
              {['standings', 'cross_table', 'entrants'].includes(tab) && <Pages {...paging} />}
            </Tabs>
          </div>
          <About tournament={tournament} sheet={tab === 'pairings' || tab === 'cross_table' ? tab : 'standings'} />
        </div>
      </Page>
    </div>
  );
}

const FairPlay = ({ tournament }: { tournament: Tournament }): VNode => (
  <EvidencePart>
    {({ EventEvidence }) => (
      <EventEvidence route={`${routeOf(tournament)}/evidence`} name={tournament.name} href={pageOf(tournament)} />
    )}
  </EvidencePart>
);

function Followed({ id, part }: { id: string; part: string }): VNode {
  const [loaded, paging] = useTournament(id);
  const { value, error, reload } = loaded;
  if (!value && (hasCode(error, 'not_found') || hasCode(error, 'bad_request')))
    return <DeadEnd title={t('tournament.no-such')} why={t('shell.no-page-why')} />;
  const problem = error ? messageOf(error) : undefined;
  return (
    <Await loaded={loaded}>
      {(tournament) =>
        part === 'fair-play' ? (
          <FairPlay tournament={tournament} />
        ) : (
          <Overview tournament={tournament} onChange={reload} paging={paging} problem={problem} />
        )
      }
    </Await>
  );
}

export const TournamentPage = ({ id, part }: { id: string; part: string }): VNode =>
  part === 'projector' ? <Projector id={id} /> : <Followed id={id} part={part} />;
