// Signing in or creating an account: in a dialog over any screen, or as a screen of its own.
import { KeyRound } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { checkChosenName, checkLength, checkLine, checkNewPassword } from '../api/checks.ts';
import { hasAccount, me, signInReason } from '../api/identity.ts';
import { blame, hasReason } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { runningGames } from '../online/matches.ts';
import { address, navigate } from '../shell/location.ts';
import { PageLinks } from '../shell/page-links.tsx';
import { isMembersOnly, site } from '../shell/site.ts';
import { Button, Form, Problem, Segments, Switch, TextField } from '../ui/controls.tsx';
import { Confirm, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { CodeForm } from './code-form.tsx';
import { Door } from './door.tsx';
import { Forgotten } from './forgotten.tsx';
import { useFragment } from './fragment.ts';
import { visitProvider } from './provider.ts';
import { changeComputer, computer, signInBy, signUp } from './session.ts';

function SignInForm({ known = '', why }: { known?: string; why: string }): VNode {
  const [step, setStep] = useState<'login' | 'register' | 'code' | 'forgotten'>('login');
  const [name, setName] = useState(known);
  const [password, setPassword] = useState('');
  /** What signs in, while the guest is asked whether to leave their game for it. */
  const [asked, setAsked] = useState<{ action: () => Promise<void> } | undefined>(undefined);
  const attempt = useAttempt('name', 'password');
  const { sign_up, provider } = site.value;
  const isNew = step === 'register';
  const ways = { login: t('shell.sign-in'), register: t('player.sign-up') };

  const logIn = (code?: string): Promise<void> => signInBy('/auth/login', { name, password, code });
  const tryPassword = (): Promise<void> =>
    logIn().catch((error) => (hasReason(error, 'code_needed') ? setStep('code') : Promise.reject(error)));
  const mindingGames = async (action: () => Promise<void>): Promise<void> =>
    me.value?.guest && runningGames.value.length > 0 ? setAsked({ action }) : action();
  const submit = async (): Promise<void> => {
    if (isNew) {
      const login = { name: checkChosenName('name', name), password: checkNewPassword('password', password) };
      return signUp(login).catch(blame('name', 'screened')).catch(blame('password', 'common_password'));
    }
    checkLine('name', name, 1, Infinity);
    checkLength('password', password, 1, Infinity);
    return mindingGames(tryPassword);
  };
  // On a shared computer, the provider may still know the person who sat here before.
  const toProvider = (): Promise<void> => mindingGames(() => visitProvider('sign-in', computer.value.isShared));

  const back = <Button label={t('account.back')} look="quiet" onClick={() => setStep('login')} />;
  if (step === 'code') return <CodeForm send={logIn}>{back}</CodeForm>;
  if (step === 'forgotten') return <Forgotten name={name}>{back}</Forgotten>;
  return (
    <Form onSubmit={() => attempt.run(submit)}>
      <p class="soft">
        {why} {!sign_up && !provider && t('error.reason.sign_up_closed')}
      </p>
      {provider && (
        <>
          <Button
            label={t('account.sign-in-with', { provider })}
            icon={KeyRound}
            disabled={attempt.busy}
            onClick={() => attempt.run(toProvider)}
          />
          <p class="or">{t('account.or')}</p>
        </>
      )}
      {sign_up && <Segments label={t('player.account')} unlabelled options={ways} value={step} onChange={setStep} />}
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
        focused={!!known}
        autocomplete={isNew ? 'new-password' : 'current-password'}
        value={password}
        onChange={setPassword}
        problem={attempt.at.password}
      />
      <Switch
        label={t('account.shared')}
        note={t('account.shared-note')}
        value={computer.value.isShared}
        onChange={(isShared) => changeComputer({ isShared })}
      />
      <Problem text={attempt.problem} />
      <Button label={ways[step]} look="primary" disabled={attempt.busy} />
      {isNew ? (
        <PageLinks target="_blank" />
      ) : (
        <Button label={t('account.forgotten')} look="quiet" onClick={() => setStep('forgotten')} />
      )}
      {asked && (
        <Confirm
          question={t('player.leave-guest-game')}
          detail={t('player.leave-guest-game-detail')}
          answer={t('shell.sign-in')}
          onConfirm={() => attempt.run(asked.action)}
          onClose={() => setAsked(undefined)}
        />
      )}
    </Form>
  );
}

export function SignInDialog(): VNode {
  const close = (): void => {
    signInReason.value = undefined;
  };
  return (
    <Dialog title={t('player.your-account')} onClose={close}>
      <SignInForm why={t(`player.why-${signInReason.value ?? 'usual'}`)} />
    </Dialog>
  );
}

/** At `/sign-in`, and in place of any screen that a visitor may not see. */
export function SignInPage({ id }: { id: string }): VNode {
  const known = new URLSearchParams(useFragment()).get('name') ?? '';
  const player = hasAccount.value ? me.value : undefined;
  // A card may be scanned on a device where someone else is still signed in.
  const [before] = useState(player);
  const isDone = !!player && (player.id !== before?.id || !known || player.name === known);
  useEffect(() => {
    if (isDone) navigate('/', 'replace');
  }, [isDone]);

  const usual = isMembersOnly.value ? t('error.reason.sign_in_first') : t('player.why-usual');
  const why = signInReason.value === 'signed-out' ? t('player.why-signed-out') : usual;
  // No one should be taught to type a password into a frame on another site.
  if (address.value.pathname.startsWith('/embed/')) {
    return (
      <Door>
        <p class="soft">{usual}</p>
        <Button label={t('shell.sign-in')} look="primary" href={`/game/${encodeURIComponent(id)}`} />
      </Door>
    );
  }
  return (
    <Door>
      <SignInForm key={known} known={known} why={player ? t('account.replaces', player) : why} />
    </Door>
  );
}
