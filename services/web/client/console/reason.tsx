// The reason that the audit log keeps with an action.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { t } from '../language/translate.ts';
import { TextField } from '../ui/controls.tsx';

/** Gives the field, and a way to read what to send. */
export function useReason(problem: Error | undefined): [VNode, () => string | undefined] {
  const [typed, setTyped] = useState('');
  return [
    <TextField
      key="reason"
      label={t('moderation.reason')}
      placeholder={t('console.optional')}
      value={typed}
      onChange={setTyped}
      problem={problem}
    />,
    () => checkLine('reason', typed, 0, 500) || undefined,
  ];
}
