// The queue of reports.
import { opposite } from 'chessops/util';
import { ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { Diagram } from '../board/diagram.tsx';
import { momentText, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { Segments } from '../ui/controls.tsx';
import { Await, Page } from '../ui/page.tsx';

const REFRESH_MS = 15_000;

export const readReports = async (all: boolean): Promise<Api['Report'][]> =>
  (await get<Api['ReportList']>(`/console/reports?all=${all}`)).reports;

const Listed = ({ game, by, reason, text, at_ms, resolved }: Api['Report']): VNode => (
  <li>
    <a class="entry" href={`/console/reports/${game.game_id}`}>
      <Diagram fen={game.fen} lastMove={game.moves.at(-1)} />
      <div>
        <b>
          <bdi>{game[opposite(by)].name}</bdi>
        </b>{' '}
        <span class="marks">
          <span class="badge strong">{t(`online.report-${reason}`)}</span>
          {resolved && <span class="badge">{t('moderation.resolved')}</span>}
        </span>
        {text && (
          <p class="excerpt">
            <bdi>{text}</bdi>
          </p>
        )}
        <small>{t('moderation.reported-by', { name: game[by].name, time: momentText(at_ms) })}</small>
      </div>
      <ChevronRight class="soft onward" size={18} />
    </a>
  </li>
);

export function ReportsScreen(): VNode {
  const [which, setWhich] = useEntryState<'open' | 'all'>('which', 'open');
  const list = useCurrent(which, () => readReports(which === 'all'), REFRESH_MS);
  const title = t('console.section-reports');
  const choice = (
    <Segments
      label={title}
      unlabelled
      options={{ open: t('moderation.open'), all: t('lobby.all') }}
      value={which}
      onChange={setWhich}
    />
  );
  return (
    <Page title={title} aside={choice}>
      <div class="card">
        <Await loaded={list}>
          {(reports) =>
            reports.length === 0 ? (
              <p class="empty">{t('moderation.no-reports')}</p>
            ) : (
              <ul class="entries">
                {reports.map((report) => (
                  <Listed key={report.game.game_id + report.by} {...report} />
                ))}
              </ul>
            )
          }
        </Await>
      </div>
    </Page>
  );
}
