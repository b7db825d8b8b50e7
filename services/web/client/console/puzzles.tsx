// Adds puzzles from a part of Lichess's file.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { requestPatiently } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { rich, t } from '../language/translate.ts';
import { Problem } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Page, Waiting } from '../ui/page.tsx';
import { checkSize, FileDrop, MAX_MIB, useDrop } from './file-drop.tsx';
import { RowFaults } from './list-faults.tsx';

const COMMAND = 'flagfall admin import-puzzles FILE';

export function PuzzlesScreen(): VNode {
  const [outcome, setOutcome] = useState<Api['PuzzleImport'] | undefined>(undefined);
  const attempt = useAttempt();
  const add = async (file: File): Promise<void> => {
    setOutcome(undefined);
    checkSize(file);
    setOutcome(await requestPatiently<Api['PuzzleImport']>('POST', '/console/puzzles', file));
  };
  const take = (file: File | undefined): void => file && attempt.run(() => add(file));
  const isOver = useDrop(take);
  return (
    <Page title={t('admin.add-puzzles')}>
      <div class="card stack">
        <FileDrop kinds={t('admin.puzzle-kinds', { most: MAX_MIB })} accept=".csv" isOver={isOver} onFile={take} />
        {attempt.busy && <Waiting />}
        <Problem text={attempt.problem} />
        {outcome && (
          <p class="callout well" role="status">
            {t('admin.puzzles-added', outcome)}
          </p>
        )}
        {!!outcome?.skipped && (
          <RowFaults
            title={t('admin.rows-skipped')}
            faults={outcome.faults}
            more={outcome.skipped - outcome.faults.length}
          />
        )}
        <p class="soft">{rich('admin.whole-puzzle-file', { command: <code dir="ltr">{COMMAND}</code> })}</p>
      </div>
    </Page>
  );
}
