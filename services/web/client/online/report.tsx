// Reports an opponent to the organiser.
import { ShieldAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { Segments, TextField } from '../ui/controls.tsx';
import { type Closable, DialogButton, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import type { Seat } from './seat.ts';

type Report = Api['ReportRequest'];

function ReportDialog({ seat, onClose }: Closable & { seat: Seat }): VNode {
  const [reason, setReason] = useState<Report['reason']>('other');
  const [text, setText] = useState('');
  const attempt = useAttempt('text');
  const reasons: Record<Report['reason'], string> = {
    cheating: t('online.report-cheating'),
    abuse: t('online.report-abuse'),
    stalling: t('online.report-stalling'),
    other: t('online.report-other'),
  };
  const send = async (): Promise<void> => {
    const report: Report = { reason, text: checkLine('text', text, 0, 500) || undefined };
    await request('POST', path`/chess/games/${seat.mirror.id}/report`, report);
    notify(t('online.reported'));
    onClose();
  };
  return (
    <FormDialog
      title={t('online.report-title', { name: seat.opponent.name })}
      note={t('online.report-note')}
      answer={t('online.report-send')}
      attempt={attempt}
      onSubmit={send}
      onClose={onClose}
    >
      <Segments label={t('online.report-reason')} options={reasons} value={reason} onChange={setReason} />
      <TextField
        label={t('online.report-text')}
        placeholder={t('online.report-most')}
        value={text}
        onChange={setText}
        problem={attempt.at.text}
      />
    </FormDialog>
  );
}

export const ReportButton = ({ seat }: { seat: Seat }): VNode => (
  <DialogButton label={t('online.report')} icon={ShieldAlert} look="quiet">
    {(close) => <ReportDialog seat={seat} onClose={close} />}
  </DialogButton>
);
