// The dialog that takes a report or a case out of its queue, and returns there.
import type { VNode } from 'preact';
import { request } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { type Closable, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { useReason } from './reason.tsx';

interface Props extends Closable {
  title: string;
  note: string;
  route: string;
  queue: string;
}

export function Resolve({ route, queue, ...dialog }: Props): VNode {
  const attempt = useAttempt('reason');
  const [field, reason] = useReason(attempt.at.reason);
  const resolve = async (): Promise<void> => {
    await request('POST', route, { reason: reason() });
    navigate(queue);
    notify(t('moderation.done'));
  };
  return (
    <FormDialog {...dialog} answer={dialog.title} attempt={attempt} onSubmit={resolve}>
      {field}
    </FormDialog>
  );
}
