// A dialog for what a session alone may not do. The owner shows that they are there by their password, or else by a
// fresh sign-in through the provider.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLength } from '../api/checks.ts';
import { hasReason, Refusal } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { site } from '../shell/site.ts';
import { TextField } from '../ui/controls.tsx';
import { FormDialog, type FormDialogProps } from '../ui/dialog.tsx';
import { account } from './own.ts';
import { visitProvider } from './provider.ts';

interface Props extends Omit<FormDialogProps, 'onSubmit'> {
  /** Its `attempt` must name the field `password`. */
  onSubmit: (password: string | undefined) => Promise<unknown>;
}

export function ProofDialog({ onSubmit, children, ...dialog }: Props): VNode {
  const [password, setPassword] = useState('');
  const [isStale, setStale] = useState(false);
  const hasPassword = account.latest.value?.has_password;
  const submit = async (): Promise<void> => {
    try {
      await onSubmit(hasPassword ? checkLength('password', password, 1, Infinity) : undefined);
    } catch (error) {
      if (hasReason(error, 'sign_in_again') && site.value.provider) return setStale(true);
      throw hasReason(error, 'wrong_password') ? new Refusal(error.message, 'password') : error;
    }
  };
  if (isStale) {
    const answer = t('account.sign-in-with', { provider: site.value.provider ?? '' });
    return (
      <FormDialog
        {...dialog}
        note={t('error.reason.sign_in_again')}
        answer={answer}
        look="primary"
        onSubmit={() => visitProvider('prove', true)}
      />
    );
  }
  return (
    <FormDialog {...dialog} onSubmit={submit}>
      {hasPassword && (
        <TextField
          label={t('player.current-password')}
          secret
          autocomplete="current-password"
          value={password}
          onChange={setPassword}
          problem={dialog.attempt.at.password}
        />
      )}
      {children}
    </FormDialog>
  );
}
