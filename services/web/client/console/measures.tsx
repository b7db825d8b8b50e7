// The dialogs that take a measure against one account, or lift one.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine, checkName } from '../api/checks.ts';
import { request, requestPatiently } from '../api/http.ts';
import { blame } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { DAY_MS, spanText } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { Change } from '../online/sides.tsx';
import { notify } from '../shell/notices.ts';
import { Button, TextField } from '../ui/controls.tsx';
import { type Closable, Dialog, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { CountChoice, daysText } from './count-choice.tsx';
import { dossierOf } from './member.tsx';
import { useReason } from './reason.tsx';

const DAY_S = DAY_MS / 1000;

interface Props extends Closable {
  name: string;
  /** Gets the name that the account has now. */
  onChange: (name: string) => void;
}

async function take({ name, onChange, onClose }: Props, action: string, body: object): Promise<void> {
  const done = await request<Api['Moderated']>('POST', `${dossierOf(name)}/${action}`, body);
  onClose();
  onChange(done.name);
  const isLeftPlaying = (action === 'ban' || action === 'close') && done.running_games.length > 0;
  if (isLeftPlaying) notify(t('moderation.still-playing'), '/console/games', t('lobby.open'));
  else notify(t('moderation.done'));
}

export function Measure({
  kind,
  ...props
}: Props & { kind: 'unban' | 'unmute' | 'close' | 'remove-second-factor' }): VNode {
  const attempt = useAttempt('reason');
  const [field, reason] = useReason(attempt.at.reason);
  return (
    <FormDialog
      title={props.name}
      note={t(`moderation.${kind}-note`)}
      answer={t(`moderation.${kind}`)}
      look={kind === 'close' ? 'danger' : 'primary'}
      attempt={attempt}
      onSubmit={() => take(props, kind, { reason: reason() })}
      onClose={props.onClose}
    >
      {field}
    </FormDialog>
  );
}

export function Sanction({ kind, ...props }: Props & { kind: 'ban' | 'mute' }): VNode {
  const [for_s, setSpan] = useState<number | null>(DAY_S);
  const attempt = useAttempt('reason');
  const [field, reason] = useReason(attempt.at.reason);
  return (
    <FormDialog
      title={props.name}
      note={t(`moderation.${kind}-note`)}
      answer={t(`moderation.${kind}`)}
      look="danger"
      attempt={attempt}
      onSubmit={() => take(props, kind, { reason: reason(), for_s })}
      onClose={props.onClose}
    >
      <CountChoice
        label={t('moderation.how-long')}
        counts={[3600, ...[1, 3, 7, 30, 90].map((days) => days * DAY_S)]}
        text={(seconds) => spanText(seconds * 1000)}
        none={t('moderation.for-good')}
        value={for_s}
        onChange={setSpan}
      />
      {field}
    </FormDialog>
  );
}

export function Warn(props: Props): VNode {
  const [text, setText] = useState('');
  const attempt = useAttempt('text');
  return (
    <FormDialog
      title={props.name}
      note={t('moderation.warn-note')}
      answer={t('moderation.warn')}
      attempt={attempt}
      onSubmit={() => take(props, 'warn', { text: checkLine('text', text, 1, 500) })}
      onClose={props.onClose}
    >
      <TextField label={t('moderation.warning')} rows={3} value={text} onChange={setText} problem={attempt.at.text} />
    </FormDialog>
  );
}

export function Rename(props: Props): VNode {
  const [typed, setTyped] = useState(props.name);
  const attempt = useAttempt('new_name', 'reason');
  const [field, reason] = useReason(attempt.at.reason);
  const rename = async (): Promise<void> =>
    take(props, 'rename', { new_name: checkName('new_name', typed), reason: reason() }).catch(
      blame('new_name', 'name_taken', 'hidden_characters', 'screened', 'invalid_field'),
    );
  return (
    <FormDialog
      title={props.name}
      note={t('moderation.rename-note')}
      answer={t('moderation.rename')}
      attempt={attempt}
      onSubmit={rename}
      onClose={props.onClose}
    >
      <TextField label={t('moderation.new-name')} value={typed} onChange={setTyped} problem={attempt.at.new_name} />
      {field}
    </FormDialog>
  );
}

export function Refund({ name, onChange, onClose }: Props): VNode {
  const [days, setDays] = useState<number | null>(30);
  const [refunds, setRefunds] = useState<Api['Refund'][] | undefined>(undefined);
  const attempt = useAttempt('reason');
  const [field, reason] = useReason(attempt.at.reason);
  const refund = async (): Promise<void> => {
    setRefunds(
      (await requestPatiently<Api['Refunds']>('POST', `${dossierOf(name)}/refund`, { days, reason: reason() })).refunds,
    );
    onChange(name);
  };
  if (refunds) {
    return (
      <Dialog title={t('moderation.refunded')} onClose={onClose}>
        {refunds.length === 0 && <p class="soft">{t('moderation.no-refunds')}</p>}
        <ul class="entries">
          {refunds.map((each) => (
            <li key={each.game_id} class="entry">
              <div>
                <bdi>{each.name}</bdi>
              </div>
              <a href={`/game/${each.game_id}`}>{t('online.game')}</a>
              <Change by={each.points} />
            </li>
          ))}
        </ul>
        <Button label={t('members.done')} look="primary" onClick={onClose} />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={name}
      note={t('moderation.refund-note')}
      answer={t('moderation.refund')}
      attempt={attempt}
      onSubmit={refund}
      onClose={onClose}
    >
      <CountChoice
        label={t('moderation.how-far')}
        counts={[1, 7, 30, 90, 365]}
        text={daysText}
        value={days}
        onChange={setDays}
      />
      {field}
    </FormDialog>
  );
}
