// What `/tournaments` shows: those that run, are coming or have just ended, and the ways to make one.
import '../styles/tournament-notes.css';
import { Plus, Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { hasRole } from '../account/own.ts';
import { get } from '../api/http.ts';
import { askToSignIn, hasAccount, myId } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { navigate } from '../shell/location.ts';
import { site } from '../shell/site.ts';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Await, Card, Page } from '../ui/page.tsx';
import { CreateDialog } from './create.tsx';
import { JoinButton } from './entry.tsx';
import { ImportDialog } from './import.tsx';
import { isOver, pageOf, type Reading, readTournament } from './read.ts';
import { Countdown } from './stage.tsx';
import { stageText, summary } from './words.ts';

const REFRESH_MS = 5000;
const MOST_ASKED = 10;

async function readList(): Promise<Reading[]> {
  const { tournaments } = await get<Api['TournamentList']>('/tournaments');
  return tournaments.map((tournament) => ({ ...tournament, readAt: performance.now() }));
}

function Listed({ tournament, place }: { tournament: Reading; place: number }): VNode {
  const id = useId();
  // The list is the same for everyone, so the viewer's own entry takes a read of its own.
  const asks = !!myId.value && !isOver(tournament) && place < MOST_ASKED;
  const own = useLoaded(
    `${myId.value} ${asks}`,
    async () => asks && (await readTournament(tournament.tournament_id, 1)).me,
  );
  const isIn = own.value && !own.value.withdrawn;
  const isKnown = own.value !== undefined || !!own.error;
  return (
    <li class="entry">
      <div>
        <a id={id} class="player-link" href={pageOf(tournament)}>
          <bdi>{tournament.name}</bdi>
        </a>
        <small>{summary(tournament)}</small>
        <small>
          {stageText(tournament)} <Countdown tournament={tournament} />
        </small>
      </div>
      {isIn && <span class="badge live">{t('tournament.joined')}</span>}
      {isKnown && !isIn && tournament.takes_entries && (
        <JoinButton tournament={tournament} describedBy={id} onJoined={() => navigate(pageOf(tournament))} />
      )}
    </li>
  );
}

const Group = ({ title, of }: { title: string; of: Reading[] }): VNode | null =>
  of.length ? (
    <Card title={title}>
      <ul class="entries">
        {of.map((tournament, place) => (
          <Listed key={tournament.tournament_id} tournament={tournament} place={place} />
        ))}
      </ul>
    </Card>
  ) : null;

export function TournamentsPage(): VNode {
  const list = useCurrent('tournaments', readList, REFRESH_MS);
  const [dialog, setDialog] = useState<'create' | 'import' | undefined>(undefined);
  const open = (which: typeof dialog) => (): void => (hasAccount.value ? setDialog(which) : askToSignIn());
  const close = (): void => setDialog(undefined);
  const mayMake = !site.value.tournaments_by_organisers || hasRole('organiser');
  const ways = mayMake && (
    <div class="row">
      <Button label={t('tournament.new')} icon={Plus} look="primary" onClick={open('create')} />
      <Button label={t('tournament.import')} icon={Upload} look="quiet" onClick={open('import')} />
    </div>
  );
  return (
    <Page title={t('shell.section-tournaments')} aside={ways}>
      <Await loaded={list}>
        {(all) => (
          <>
            {all.length === 0 && (
              <p class="card empty">
                {site.value.tournaments_by_organisers ? t('tournament.none-yet') : t('tournament.none')}
              </p>
            )}
            <Group title={t('tournament.running')} of={all.filter(({ status }) => status === 'running')} />
            <Group title={t('tournament.coming')} of={all.filter(({ status }) => status === 'created')} />
            <Group title={t('tournament.recent')} of={all.filter(isOver)} />
          </>
        )}
      </Await>
      {dialog === 'create' && <CreateDialog onClose={close} />}
      {dialog === 'import' && <ImportDialog onClose={close} />}
    </Page>
  );
}
