// One reported game: what was said of it, its moves and chat, the reported player, and the way to deal with it.
import { opposite } from 'chessops/util';
import { Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import { Board } from '../board/board.tsx';
import { momentText, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { Mirror } from '../online/mirror.ts';
import { chatText } from '../online/phrases.ts';
import { pairing, SideBar, terms } from '../online/sides.tsx';
import { Moves } from '../table/moves.tsx';
import { Navigation } from '../table/navigation.tsx';
import { Button } from '../ui/controls.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Await, Card, DeadEnd, Page } from '../ui/page.tsx';
import { WithRules } from '../variant/gate.tsx';
import { useSpectatorBoard } from '../watch/watching.tsx';
import { EvidenceButton, ModeratorActions, RenameButton } from './actions.tsx';
import { Facts, PastMeasures, useDossier } from './dossier.tsx';
import { EndButton } from './games.tsx';
import { dossierOf, Marks } from './member.tsx';
import { readReports } from './reports.tsx';
import { Resolve } from './resolve.tsx';

type Report = Api['Report'];

function Replay({ game }: { game: Game }): VNode {
  const [mirror] = useState(() => new Mirror(game, () => performance.now()));
  const board = useSpectatorBoard(mirror);
  const side = board.orientation.value;
  return (
    <div class="replay">
      <div class="stack tight">
        <SideBar mirror={mirror} board={board} color={opposite(side)} />
        <Board board={board} />
        <SideBar mirror={mirror} board={board} color={side} />
      </div>
      <div class="panel">
        <Moves board={board} result={mirror.result.value} />
        <Navigation board={board} watching />
      </div>
    </div>
  );
}

const Said = ({ report: { chat, game, by } }: { report: Report }): VNode => (
  <Card title={t('online.chat')}>
    {chat.length === 0 && <p class="soft">{t('moderation.no-chat')}</p>}
    <div class="stack tight said">
      {chat.map(({ from, text }, index) => (
        <p key={index} class={`bubble ${from === by ? 'own' : ''}`}>
          <small>
            <bdi>{game[from].name}</bdi>
          </small>{' '}
          <bdi>{chatText(text)}</bdi>
        </p>
      ))}
    </div>
  </Card>
);

function Accused({ report, onChange }: { report: Report; onChange: () => void }): VNode {
  const { game, by } = report;
  // A finished game may keep the old name for a while.
  const [name, setName] = useState(game[opposite(by)].name);
  const loaded = useDossier(name);
  const renamed = (next: string): void => {
    setName(next);
    onChange();
  };
  return (
    <Card
      title={name}
      aside={
        <div class="row">
          {loaded.value && <Marks of={loaded.value.member} />}
          <Button label={t('moderation.whole-record')} look="quiet" href={dossierOf(name)} />
        </div>
      }
    >
      {[report, ...(report.earlier?.toReversed() ?? [])].map(({ at_ms, reason, text }) => (
        <div key={at_ms} class="callout">
          <b>{t(`online.report-${reason}`)}</b>
          {text && (
            <p>
              <bdi>{text}</bdi>
            </p>
          )}
          <small>{t('moderation.reported-by', { name: game[by].name, time: momentText(at_ms) })}</small>
        </div>
      ))}
      <Await loaded={loaded}>
        {(dossier) => (
          <>
            <div class="pair wide record">
              <Facts dossier={dossier} />
              <div>
                <h3>{t('moderation.history')}</h3>
                <PastMeasures dossier={{ ...dossier, history: dossier.history.slice(0, 4) }} />
              </div>
            </div>
            <div class="actions">
              <EvidenceButton name={name} />
              <ModeratorActions dossier={dossier} onChange={loaded.reload} />
              <RenameButton dossier={dossier} onRenamed={renamed} />
            </div>
          </>
        )}
      </Await>
    </Card>
  );
}

/** Each list has only the latest, so an old open report may be missing from the list of all. */
async function reportsOf(id: string): Promise<Report[]> {
  const among = async (all: boolean): Promise<Report[]> =>
    (await readReports(all)).filter(({ game }) => game.game_id === id);
  const open = await among(false);
  return open.length > 0 ? open : among(true);
}

export function ReportScreen({ id }: { id: string }): VNode {
  const loaded = useCurrent(id, () => reportsOf(id));
  const show = (reports: Report[]): VNode => {
    const [first] = reports;
    if (!first) return <DeadEnd title={t('console.section-reports')} why={t('error.code.not_found')} />;
    const { game } = first;
    const state = first.resolved ? (
      <span class="badge">{t('moderation.resolved')}</span>
    ) : (
      <DialogButton label={t('moderation.resolve')} icon={Check} look="primary">
        {(close) => (
          <Resolve
            title={t('moderation.resolve')}
            note={t('moderation.resolve-note')}
            route={path`/console/reports/${id}/resolve`}
            queue="/console/reports"
            onClose={close}
          />
        )}
      </DialogButton>
    );
    const onward =
      game.status === 'active' ? (
        <EndButton game={game} onChange={loaded.reload} />
      ) : (
        <Button label={t('online.analyse')} look="quiet" href={`/analysis?game=${id}`} />
      );
    return (
      <Page title={pairing(game)} aside={state}>
        {reports.map((report) => (
          <Accused key={report.by} report={report} onChange={loaded.reload} />
        ))}
        <Said report={first} />
        <Card title={terms(game)} aside={onward}>
          <WithRules variant={game.variant}>
            <Replay key={`${game.moves.length} ${game.status}`} game={game} />
          </WithRules>
        </Card>
      </Page>
    );
  };
  return <Await loaded={loaded}>{show}</Await>;
}
