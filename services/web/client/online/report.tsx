// Reports an opponent to the organiser.
import { ShieldAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { notify } from '../shell/notices.ts';
import { Button, Form, Problem, Segments, TextField } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import type { Seat } from './seat.ts';

type Report = Api['ReportRequest'];

const REASONS: Record<Report['reason'], string> = {
  cheating: 'Cheating',
  abuse: 'Abuse',
  stalling: 'Stalling',
  other: 'Other',
};

function ReportDialog({ seat, onClose }: Closable & { seat: Seat }): VNode {
  const [reason, setReason] = useState<Report['reason']>('other');
  const [text, setText] = useState('');
  const attempt = useAttempt();
  const send = async (): Promise<void> => {
    const report: Report = { reason, text: text.trim() || undefined };
    await request('POST', path`/chess/games/${seat.mirror.id}/report`, report);
    notify('Your report is with the organiser.');
    onClose();
  };
  return (
    <Dialog title={`Report ${seat.opponent.name}`} onClose={onClose}>
      <p class="soft">The organiser gets this game and its chat. Your opponent is not told.</p>
      <Form onSubmit={() => attempt.run(send)}>
        <Segments label="Reason" options={REASONS} value={reason} onChange={setReason} />
        <TextField label="What happened" placeholder="Up to 500 characters" value={text} onChange={setText} />
        <Problem text={attempt.problem} />
        <Button label="Send the report" look="primary" disabled={attempt.busy} />
      </Form>
    </Dialog>
  );
}

export function ReportButton({ seat }: { seat: Seat }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button label="Report your opponent" icon={ShieldAlert} look="quiet" onClick={() => setOpen(true)} />
      {isOpen && <ReportDialog seat={seat} onClose={() => setOpen(false)} />}
    </>
  );
}
