// The dialog that signs in or creates an account.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLength, checkLine, checkName, checkNewPassword } from '../api/checks.ts';
import { me, signInReason } from '../api/identity.ts';
import { t } from '../language/translate.ts';
import { runningGames } from '../online/matches.ts';
import { site } from '../shell/site.ts';
import { Button, Form, Problem, Segments, TextField } from '../ui/controls.tsx';
import { Confirm, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { signIn, signUp } from './session.ts';

export function SignInDialog(): VNode {
  const [way, setWay] = useState<'login' | 'register'>('login');
  const [name, setName] = useState('');
  const [password, setPassword] = useState('');
  const [isConfirming, setConfirming] = useState(false);
  const attempt = useAttempt('name', 'password');
  const isNew = way === 'register';
  const ways = { login: t('player.sign-in'), register: t('player.sign-up') };
  const close = (): void => {
    signInReason.value = undefined;
  };
  const submit = async (): Promise<void> => {
    if (isNew) return signUp({ name: checkName('name', name), password: checkNewPassword('password', password) });
    checkLine('name', name, 1, Infinity);
    checkLength('password', password, 1, Infinity);
    if (runningGames.value.length > 0) setConfirming(true);
    else await signIn({ name, password });
  };
  return (
    <Dialog title={t('player.your-account')} onClose={close}>
      <p class="soft">{t(`player.why-${signInReason.value ?? 'usual'}`)}</p>
      <Form onSubmit={() => attempt.run(submit)}>
        {site.value.sign_up ? (
          <Segments label={t('player.account')} unlabelled options={ways} value={way} onChange={setWay} />
        ) : (
          <p>{t('error.reason.sign_up_closed')}</p>
        )}
        {me.value?.guest && <p class="soft">{isNew ? t('player.guest-kept') : t('player.guest-left')}</p>}
        <TextField
          label={t('player.name')}
          autocomplete="username"
          value={name}
          onChange={setName}
          problem={attempt.at.name}
        />
        <TextField
          label={isNew ? t('player.password-rule') : t('player.password')}
          secret
          autocomplete={isNew ? 'new-password' : 'current-password'}
          value={password}
          onChange={setPassword}
          problem={attempt.at.password}
        />
        <Problem text={attempt.problem} />
        <Button label={ways[way]} look="primary" disabled={attempt.busy} />
      </Form>
      {isConfirming && (
        <Confirm
          question={t('player.leave-guest-game')}
          detail={t('player.leave-guest-game-detail')}
          answer={t('player.sign-in')}
          onConfirm={() => attempt.run(() => signIn({ name, password }))}
          onClose={() => setConfirming(false)}
        />
      )}
    </Dialog>
  );
}
