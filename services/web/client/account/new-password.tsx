// The field for a password that is being chosen.
import type { VNode } from 'preact';
import { t } from '../language/translate.ts';
import { TextField } from '../ui/controls.tsx';

interface Props {
  value: string;
  onChange: (password: string) => void;
  problem?: Error;
}

export const NewPasswordField = (props: Props): VNode => (
  <TextField
    label={t('player.new-password')}
    note={t('account.password-hint')}
    secret
    autocomplete="new-password"
    {...props}
  />
);
