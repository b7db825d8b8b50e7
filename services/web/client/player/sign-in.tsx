// The dialog that signs in or creates an account.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request } from '../api/http.ts';
import { adopt, signInReason } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { site } from '../shell/site.ts';
import { Button, Form, Problem, Segments, TextField } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';

const WAYS = { login: 'Sign in', register: 'Create an account' };

export function SignInDialog(): VNode {
  const [way, setWay] = useState<keyof typeof WAYS>('login');
  const [name, setName] = useState('');
  const [password, setPassword] = useState('');
  const attempt = useAttempt();
  const close = (): void => {
    signInReason.value = undefined;
  };
  const submit = async (): Promise<void> => {
    adopt(await request<Api['SignedIn']>('POST', `/auth/${way}`, { name, password } satisfies Api['Login']));
    close();
  };
  const isNew = way === 'register';
  return (
    <Dialog title="Your account" onClose={close}>
      <p class="soft">{signInReason.value}</p>
      <Form onSubmit={() => attempt.run(submit)}>
        {site.value.sign_up ? (
          <Segments label="Account" unlabelled options={WAYS} value={way} onChange={setWay} />
        ) : (
          <p>Accounts here come from the organiser.</p>
        )}
        <TextField label="Name" autocomplete="username" required value={name} onChange={setName} />
        <TextField
          label={isNew ? 'Password (at least 8 characters)' : 'Password'}
          secret
          autocomplete={isNew ? 'new-password' : 'current-password'}
          required
          value={password}
          onChange={setPassword}
        />
        <Problem text={attempt.problem} />
        <Button label={WAYS[way]} look="primary" disabled={attempt.busy} />
      </Form>
    </Dialog>
  );
}
