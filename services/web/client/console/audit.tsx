// What staff have done, the latest first.
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { momentText, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { Await, Page } from '../ui/page.tsx';
import { Pager, usePages } from '../ui/pager.tsx';
import { MemberLink } from './member.tsx';

type Entry = Api['AuditEntry'];

const PAGE_SIZE = 50;

const ACTIONS = [
  'ban',
  'unban',
  'mute',
  'unmute',
  'warn',
  'rename',
  'refund',
  'close',
  'reset_password',
  'remove_second_factor',
  'set_roles',
  'roles_from_provider',
  'import_members',
  'make_players',
  'change_group',
  'delete_group',
  'start_round',
  'end_game',
  'correct_result',
  'export_results',
  'export_standings',
  'export_pgn',
  'direct_tournament',
  'resolve_reports',
  'analyse',
  'close_cases',
  'import_puzzles',
  'change_settings',
  'set_up',
  'back_up',
  'download_backup',
] as const;

/** What only the command line can do keeps the name that it has there. */
function actionName(action: string): string {
  const known = ACTIONS.find((each) => each === action);
  return known ? t(`admin.did.${known}`) : action;
}

interface Props {
  entries: Entry[];
  none: string;
  /** They are all about one player, who is not named again. */
  isOfOne?: boolean;
}

export function Entries({ entries, none, isOfOne }: Props): VNode {
  if (entries.length === 0) return <p class="soft">{none}</p>;
  return (
    <ul class="entries">
      {entries.map(({ at_ms, action, actor, player, game_id, detail }, index) => (
        <li key={index} class="entry logged">
          <div>
            {actionName(action)}
            {player && !isOfOne && (
              <>
                {' '}
                · <MemberLink name={player} />
              </>
            )}
            {game_id && (
              <>
                {' '}
                ·{' '}
                <a class="player-link" href={`/game/${game_id}`}>
                  {t('online.game')}
                </a>
              </>
            )}
            <small>
              <bdi>{detail}</bdi>
            </small>
          </div>
          <small>
            <bdi>{actor ?? t('admin.no-actor')}</bdi> <time>{momentText(at_ms)}</time>
          </small>
        </li>
      ))}
    </ul>
  );
}

/** A page is asked for by time, so it must not end among the entries of one millisecond. */
function pageOf(entries: Entry[], size: number): { shown: Entry[]; next?: string } {
  const beyond = entries[size];
  if (!beyond) return { shown: entries };
  const shown = entries.filter(({ at_ms }) => at_ms > beyond.at_ms);
  return shown.length > 0 ? { shown, next: String(beyond.at_ms + 1) } : { shown: entries, next: String(beyond.at_ms) };
}

export function AuditScreen(): VNode {
  const pages = usePages();
  const route = `/console/audit?limit=${PAGE_SIZE + 1}${pages.cursor ? `&before_ms=${pages.cursor}` : ''}`;
  const log = useCurrent(route, async () => pageOf((await get<Api['AuditLog']>(route)).entries, PAGE_SIZE));
  return (
    <Page title={t('console.section-audit')}>
      <div class="card stack">
        <Await loaded={log}>
          {({ shown, next }) => (
            <>
              <Entries entries={shown} none={t('admin.no-entries')} />
              <Pager pages={pages} next={next} />
            </>
          )}
        </Await>
      </div>
    </Page>
  );
}
