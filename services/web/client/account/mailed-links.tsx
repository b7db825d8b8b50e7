// Where the links in the site's mails lead: to a new password, and to a confirmed address.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkNewPassword } from '../api/checks.ts';
import { path, request } from '../api/http.ts';
import { blame } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { Button, Form, Problem } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await } from '../ui/page.tsx';
import { Door } from './door.tsx';
import { useFragment } from './fragment.ts';
import { NewPasswordField } from './new-password.tsx';
import { account } from './own.ts';

export function RecoverPage(): VNode {
  const token = useFragment();
  const [password, setPassword] = useState('');
  const attempt = useAttempt('new_password');
  const reset = async (): Promise<void> => {
    const body: Api['Recovery'] = { token, new_password: checkNewPassword('new_password', password) };
    const { name } = await request<Api['Recovered']>('POST', '/auth/reset', body, null).catch(
      blame('new_password', 'common_password'),
    );
    navigate(path`/sign-in#name=${name}`, 'replace');
    notify(t('account.recovered'));
  };
  return (
    <Door title={t('account.choose-password')}>
      <Form onSubmit={() => attempt.run(reset)}>
        <p class="soft">{t('account.reset-note')}</p>
        <NewPasswordField value={password} onChange={setPassword} problem={attempt.at.new_password} />
        <Problem text={attempt.problem} />
        <Button label={t('account.set-password')} look="primary" disabled={attempt.busy} />
        {attempt.problem && <Button label={t('account.back')} look="quiet" href="/sign-in" />}
      </Form>
    </Door>
  );
}

export function ConfirmPage(): VNode {
  const token = useFragment();
  const confirmed = useLoaded(token, async () => {
    await request('POST', '/auth/confirm', { token }, null);
    await account.refresh();
    return true;
  });
  return (
    <Door title={t('account.address')}>
      <Await loaded={confirmed}>{() => <p role="status">{t('account.confirmed')}</p>}</Await>
      <Button label={t('player.your-account')} href="/account" />
    </Door>
  );
}
