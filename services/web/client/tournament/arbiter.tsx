// The arbiter's commands over the whole tournament: start, pause, change, finish and cancel.
import { Pause, Play, Settings2 } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { request } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { CarefulButton, type Closable, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { checkCount, checkStart, MAX_NAME, MAX_ROUNDS, startField } from './draft.ts';
import { PreviewDialog } from './preview.tsx';
import { routeOf, type Shown, useAction } from './read.ts';
import { StartField } from './start-field.tsx';

function SettingsDialog({ tournament, onChange, onClose }: Shown & Closable): VNode {
  const { system, status, round, starts_at_ms, server_now_ms } = tournament;
  const planned = starts_at_ms ? startField(starts_at_ms) : '';
  const [name, setName] = useState(tournament.name);
  const [rounds, setRounds] = useState(String(tournament.rounds));
  const [startsAt, setStartsAt] = useState(planned);
  const attempt = useAttempt('name', 'rounds', 'starts_at_ms');
  const hasRounds = system === 'swiss' || system === 'team_match';
  const send = async (method: string, action: string, body?: object): Promise<void> => {
    await request(method, `${routeOf(tournament)}/${action}`, body);
    onClose();
    onChange();
  };
  const save = (): Promise<void> =>
    send('PUT', 'settings', {
      name: checkLine('name', name, 1, MAX_NAME),
      rounds: hasRounds ? checkCount('rounds', rounds, Math.max(1, round), MAX_ROUNDS) : undefined,
      starts_at_ms: startsAt === planned ? undefined : checkStart(startsAt, server_now_ms),
    });
  const ending = (action: 'finish' | 'cancel'): VNode => (
    <CarefulButton
      label={t(`tournament.do-${action}`)}
      asks={{
        question: t(`tournament.ask-${action}`),
        detail: t(`tournament.note-${action}`),
        answer: t(`tournament.do-${action}`),
        onConfirm: () => attempt.run(() => send('POST', action)),
      }}
    />
  );
  return (
    <Dialog title={t('tournament.manage')} onClose={onClose}>
      <Form onSubmit={() => attempt.run(save)}>
        <TextField label={t('tournament.name')} value={name} onChange={setName} problem={attempt.at.name} />
        {hasRounds && (
          <TextField label={t('tournament.rounds')} value={rounds} onChange={setRounds} problem={attempt.at.rounds} />
        )}
        {status === 'created' && (
          <StartField
            value={startsAt}
            onChange={setStartsAt}
            note={planned && !startsAt ? t('tournament.start-stays') : undefined}
            problem={attempt.at.starts_at_ms}
          />
        )}
        <Problem text={attempt.problem} />
        <Button label={t('lobby.save')} look="primary" disabled={attempt.busy} />
      </Form>
      <div class="row even">
        {status === 'running' && ending('finish')}
        {ending('cancel')}
      </div>
    </Dialog>
  );
}

interface BarProps extends Shown {
  onStarted: () => void;
  children: ComponentChildren;
}

export function ArbiterBar({ tournament, onChange, onStarted, children }: BarProps): VNode {
  const [dialog, setDialog] = useState<'preview' | 'settings' | undefined>(undefined);
  const { busy, act } = useAction(onChange);
  const { system, status, round, rounds, paused, standings } = tournament;
  const post = (action: string, body: object) => (): void =>
    act(() => request('POST', `${routeOf(tournament)}/${action}`, body));
  const close = (): void => setDialog(undefined);
  const hasNext = !paused && system !== 'arena' && (status === 'created' || round < (rounds ?? 0));
  const isAwaited = standings.some(({ card }) => card.some(({ kind }) => kind === 'pending'));
  const start = t('tournament.start');
  return (
    <section class="arbiter row" aria-label={t('tournament.arbiter')}>
      {hasNext && (
        <Button
          label={t('tournament.pair-round', { round: round + 1 })}
          look={isAwaited ? undefined : 'primary'}
          onClick={() => setDialog('preview')}
        />
      )}
      {system === 'arena' && status === 'created' && (
        <CarefulButton
          label={start}
          look="primary"
          asks={{ question: t('tournament.ask-start'), answer: start, look: 'primary', onConfirm: post('start', {}) }}
        />
      )}
      {status === 'running' && (!tournament.over_the_board || !!tournament.pause_s || paused) && (
        <Button
          label={paused ? t('tournament.resume') : t('tournament.pause')}
          icon={paused ? Play : Pause}
          disabled={busy}
          onClick={post('pause', { paused: !paused })}
        />
      )}
      <Button label={t('tournament.manage')} icon={Settings2} onClick={() => setDialog('settings')} />
      {children}
      {dialog === 'preview' && <PreviewDialog tournament={tournament} onChange={onStarted} onClose={close} />}
      {dialog === 'settings' && <SettingsDialog tournament={tournament} onChange={onChange} onClose={close} />}
    </section>
  );
}
