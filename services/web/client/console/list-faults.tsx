// Why a list was refused, row by row.
import type { VNode } from 'preact';
import { ApiError } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { messageOf } from '../shell/notices.ts';
import { Problem } from '../ui/controls.tsx';

/** The server names a list's faults in English alone. These are the usual ones, and any other is shown as it came. */
const CAUSES: [RegExp, (cell: string, other: string) => string][] = [
  [/^"(.*)" is in row (\d+) too/, (name, row) => t('members.fault-repeated', { name, row })],
  [/^"(.*)" is on both sides/, (name) => t('members.fault-both-sides', { name })],
  [/^the name is missing/, () => t('members.fault-no-name')],
  [/^"(.*)" will not do: a name/, (name) => t('members.fault-name', { name })],
  [/^"(.*)" will not do: a rating/, (cell) => t('members.fault-rating', { cell })],
  [/^"(.*)" does not look like a member/, (name) => t('members.fault-no-member', { name })],
  [
    /^a password has at least (\d+)/,
    (least) => `${t('player.password')}: ${t('ui.too-short', { least: Number(least) })}`,
  ],
  [/^the name ".*" is reserved|" has an account already/, () => t('error.reason.name_taken')],
  [/^a player is missing/, () => t('members.fault-no-player')],
  [/^There is no player called "(.*)"/, (name) => t('error.reason.no_such_player', { name })],
  [/^"(.*)" is banned/, (name) => `${name}: ${t('moderation.banned')}`],
  [/^this is the header|The list is empty/, () => t('members.fault-empty')],
  [/needs a header row with the columns "White"/, () => t('members.fault-no-header')],
];

function inOwnWords(cause: string): string {
  for (const [pattern, words] of CAUSES) {
    const [found, cell = '', other = ''] = pattern.exec(cause) ?? [];
    if (found) return words(cell, other);
  }
  return cause;
}

export function RowFaults({
  title,
  faults,
  more,
}: {
  title: string;
  faults: Api['SkippedRow'][];
  more: number;
}): VNode {
  return (
    <div class="problem" role="alert">
      <b>{title}</b>
      <ul>
        {faults.map((fault, index) => (
          <li key={index}>{t('members.fault-row', fault)}</li>
        ))}
        {more > 0 && <li>{t('members.more-faults', { count: more })}</li>}
      </ul>
    </div>
  );
}

export function ListFaults({ error }: { error: unknown }): VNode {
  const isOfList = error instanceof ApiError && !error.reason && ['bad_request', 'too_large'].includes(error.code);
  if (!isOfList) return <Problem text={messageOf(error)} />;
  const { message } = error.body;
  const rows = [...message.matchAll(/^Row (\d+): (.*)$/gm)];
  if (rows.length === 0) return <Problem text={inOwnWords(message)} />;
  const faults = rows.map(([, row, cause = '']) => ({ row: Number(row), cause: inOwnWords(cause) }));
  return (
    <RowFaults title={t('members.faults')} faults={faults} more={Number(/^And (\d+) more/m.exec(message)?.[1] ?? 0)} />
  );
}
