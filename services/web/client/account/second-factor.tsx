// Switches the second factor on, from the secret to the recovery codes, and off again.
import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { site } from '../shell/site.ts';
import { Button } from '../ui/controls.tsx';
import { type Closable, Dialog, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { CopyField, QrCode, saveAsFile } from '../ui/share.tsx';
import { CodeField, withCode } from './code-form.tsx';
import { ProofDialog } from './proof.tsx';

function RecoveryCodes({ codes, onClose }: Closable & { codes: string[] }): VNode {
  const text = codes.join('\n');
  const download = (): void => saveAsFile(`${site.value.name} ${t('account.recovery-codes')}.txt`, `${text}\n`);
  return (
    <Dialog title={t('account.keep-codes')} class="secrets" onClose={onClose}>
      <p class="soft">{t('account.codes-note')}</p>
      <CopyField label={t('account.recovery-codes')} text={text} rows={codes.length} />
      <div class="row even">
        <Button label={t('account.download')} icon={Download} onClick={download} />
        <Button label={t('account.codes-kept')} look="primary" onClick={onClose} />
      </div>
    </Dialog>
  );
}

export function AddSecondFactor({ onClose }: Closable): VNode {
  const [secret, setSecret] = useState<Api['SecondFactorSecret'] | undefined>(undefined);
  const [code, setCode] = useState('');
  const [codes, setCodes] = useState<string[] | undefined>(undefined);
  const attempt = useAttempt('password', 'code');
  const dialog = { title: t('account.second-factor'), attempt, onClose };
  if (codes) return <RecoveryCodes codes={codes} onClose={onClose} />;
  if (!secret) {
    const begin = async (password?: string): Promise<void> =>
      setSecret(await request<Api['SecondFactorSecret']>('POST', '/me/second-factor', { password }));
    return <ProofDialog {...dialog} note={t('account.needs-app')} answer={t('account.continue')} onSubmit={begin} />;
  }
  const confirm = async (code: string): Promise<void> =>
    setCodes((await request<Api['RecoveryCodes']>('POST', '/me/second-factor/confirm', { code })).recovery_codes);
  return (
    <FormDialog
      {...dialog}
      note={t('account.scan')}
      answer={t('account.switch-on')}
      onSubmit={() => withCode(code, confirm)}
    >
      <div class="secrets stack">
        <QrCode text={secret.uri} label={t('account.secret-qr')} />
        <CopyField label={t('account.secret')} text={secret.secret.replace(/.{4}\B/g, '$& ')} rows={2} />
      </div>
      <CodeField note={t('account.others-signed-out')} value={code} onChange={setCode} problem={attempt.at.code} />
    </FormDialog>
  );
}

export function RemoveSecondFactor({ onClose }: Closable): VNode {
  const [code, setCode] = useState('');
  const attempt = useAttempt('password', 'code');
  const remove = async (password?: string): Promise<void> =>
    withCode(code, (code) => request('POST', '/me/second-factor/remove', { password, code })).then(onClose);
  return (
    <ProofDialog
      title={t('account.second-factor')}
      answer={t('account.switch-off')}
      look="danger"
      attempt={attempt}
      onSubmit={remove}
      onClose={onClose}
    >
      <CodeField note={t('account.code-or-recovery')} value={code} onChange={setCode} problem={attempt.at.code} />
    </ProofDialog>
  );
}
