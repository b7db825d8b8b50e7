// Asks for the second factor, after a password or the provider.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { blame } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';

interface FieldProps {
  value: string;
  onChange: (code: string) => void;
  problem?: Error;
  note?: string;
  focused?: boolean;
}

export const CodeField = (props: FieldProps): VNode => (
  <TextField label={t('account.code')} autocomplete="one-time-code" {...props} />
);

/** Apps show a code in two halves. */
export const withCode = <T,>(typed: string, send: (code: string) => Promise<T>): Promise<T> =>
  send(checkLine('code', typed.replace(/\s/g, ''), 1, 100)).catch(blame('code', 'wrong_code'));

export function CodeForm(props: { send: (code: string) => Promise<void>; children: ComponentChildren }): VNode {
  const [code, setCode] = useState('');
  const attempt = useAttempt('code');
  return (
    <Form onSubmit={() => attempt.run(() => withCode(code, props.send))}>
      <p class="soft">{t('account.code-asked')}</p>
      <CodeField
        focused
        note={t('account.code-or-recovery')}
        value={code}
        onChange={setCode}
        problem={attempt.at.code}
      />
      <Problem text={attempt.problem} />
      <Button label={t('shell.sign-in')} look="primary" disabled={attempt.busy} />
      {props.children}
    </Form>
  );
}
