// The way back into an account whose password is lost.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { request } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { site } from '../shell/site.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';

export function Forgotten({ name, children }: { name: string; children: ComponentChildren }): VNode {
  const [account, setAccount] = useState(name);
  const [isSent, setSent] = useState(false);
  const attempt = useAttempt('account');
  const send = async (): Promise<void> => {
    await request('POST', '/auth/recover', { account: checkLine('account', account, 1, 254) }, null);
    setSent(true);
  };
  if (isSent || !site.value.mail) {
    return (
      <div class="stack">
        <p role="alert">{isSent ? t('account.recovery-sent') : t('account.ask-organiser')}</p>
        {children}
      </div>
    );
  }
  return (
    <Form onSubmit={() => attempt.run(send)}>
      <p class="soft">{t('account.recovery-note')}</p>
      <TextField
        label={t('account.name-or-address')}
        focused
        autocomplete="username"
        value={account}
        onChange={setAccount}
        problem={attempt.at.account}
      />
      <Problem text={attempt.problem} />
      <Button label={t('account.send-link')} look="primary" disabled={attempt.busy} />
      {children}
    </Form>
  );
}
