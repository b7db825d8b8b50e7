// What moderators have warned the player of. It stays until it is dismissed.
import type { VNode } from 'preact';
import { request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { momentText, t } from '../language/translate.ts';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { account } from './own.ts';

function dismiss(): void {
  account.change((own) => own && { ...own, warnings: [] });
  request('DELETE', '/me/warnings').catch(notifyFailure);
}

export const WarningDialog = ({ warnings }: { warnings: Api['Warning'][] }): VNode => (
  <Dialog title={t('account.warned')} onClose={dismiss}>
    {warnings.map(({ at_ms, text }) => (
      <div key={at_ms} class="callout">
        <p dir="auto">{text}</p>
        <small>{momentText(at_ms)}</small>
      </div>
    ))}
    <Button label={t('account.understood')} look="primary" onClick={dismiss} />
  </Dialog>
);
