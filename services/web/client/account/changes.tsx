// The dialogs that change how an account is reached, or end it.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine, checkNewPassword } from '../api/checks.ts';
import { request } from '../api/http.ts';
import { adopt, signInReason } from '../api/identity.ts';
import { blame, Refusal } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { TextField } from '../ui/controls.tsx';
import type { Closable } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { NewPasswordField } from './new-password.tsx';
import { ProofDialog } from './proof.tsx';
import { leaveFor } from './provider.ts';

export function ChangePassword({ title, onClose }: Closable & { title: string }): VNode {
  const [next, setNext] = useState('');
  const attempt = useAttempt('password', 'new_password');
  const change = async (current_password?: string): Promise<void> => {
    const new_password = checkNewPassword('new_password', next);
    const body: Api['PasswordChange'] = { current_password, new_password, revoke_tokens: true, refuse_common: true };
    await request('POST', '/auth/password', body).catch(blame('new_password', 'common_password'));
    notify(t('player.password-changed'));
    onClose();
  };
  return (
    <ProofDialog
      title={title}
      note={t('account.change-note')}
      answer={title}
      attempt={attempt}
      onSubmit={change}
      onClose={onClose}
    >
      <NewPasswordField value={next} onChange={setNext} problem={attempt.at.new_password} />
    </ProofDialog>
  );
}

export function ChangeAddress({ onClose }: Closable): VNode {
  const [typed, setTyped] = useState('');
  const attempt = useAttempt('password', 'address');
  const change = async (password?: string): Promise<void> => {
    const address = checkLine('address', typed, 1, 254);
    if (!/^\S+@\S+$/.test(address)) throw new Refusal(t('account.no-address'), 'address');
    await request('PUT', '/me/address', { address, password } satisfies Api['AddressChange']);
    notify(t('account.link-sent', { address }));
    onClose();
  };
  return (
    <ProofDialog
      title={t('account.address')}
      note={t('account.address-link')}
      answer={t('account.send-link')}
      attempt={attempt}
      onSubmit={change}
      onClose={onClose}
    >
      <TextField
        label={t('account.new-address')}
        autocomplete="email"
        value={typed}
        onChange={setTyped}
        problem={attempt.at.address}
      />
    </ProofDialog>
  );
}

export function RemoveAddress({ onClose }: Closable): VNode {
  const remove = (password?: string): Promise<void> =>
    request('PUT', '/me/address', { address: null, password }).then(onClose);
  return (
    <ProofDialog
      title={t('account.address')}
      note={t('account.remove-address-note')}
      answer={t('account.remove')}
      look="danger"
      attempt={useAttempt('password')}
      onSubmit={remove}
      onClose={onClose}
    />
  );
}

export function LinkProvider({ provider, onClose }: Closable & { provider: string }): VNode {
  const link = async (password?: string): Promise<void> =>
    leaveFor(await request<Api['ProviderVisit']>('POST', '/me/oidc', { password }), 'link');
  return (
    <ProofDialog
      title={provider}
      note={t('account.link-note', { provider })}
      answer={t('account.continue')}
      attempt={useAttempt('password')}
      onSubmit={link}
      onClose={onClose}
    />
  );
}

export function CloseAccount({ onClose }: Closable): VNode {
  const close = async (password?: string): Promise<void> => {
    await request('POST', '/me/close', { password });
    adopt(undefined);
    // The socket may have heard first, and asked to sign in again.
    signInReason.value = undefined;
    navigate('/');
    notify(t('account.closed'));
  };
  return (
    <ProofDialog
      title={t('account.ask-close')}
      note={t('account.close-note')}
      answer={t('account.close-for-good')}
      look="danger"
      attempt={useAttempt('password')}
      onSubmit={close}
      onClose={onClose}
    />
  );
}
