// The part of a profile that only its owner sees: privacy, blocks, password and API tokens.
import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine, checkNewPassword } from '../api/checks.ts';
import { get, path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { dateText, rich, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { PlayerLink } from '../online/sides.tsx';
import { notify, notifyFailure } from '../shell/notices.ts';
import { Button, Form, outward, Problem, Segments, TextField } from '../ui/controls.tsx';
import { CarefulButton } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Card } from '../ui/page.tsx';
import { CopyField } from '../ui/share.tsx';

function Privacy(): VNode {
  const account = useCurrent('me', () => get<Api['Me']>('/me'));
  const blocks = useCurrent('blocks', () => get<Api['BlockList']>('/me/blocks'));
  const allow = (challenges_from: Api['ChallengesFrom']): void =>
    void request('PUT', '/me/settings', { challenges_from }).catch(notifyFailure).then(account.reload);
  const unblock = (name: string): void =>
    void request('DELETE', path`/me/blocks/${name}`).then(blocks.reload, notifyFailure);
  return (
    <Card title={t('player.privacy')}>
      <Await loaded={account}>
        {({ settings }) => (
          <Segments
            label={t('player.who-may')}
            options={{ anyone: t('player.anyone'), friends: t('lobby.friends') }}
            value={settings.challenges_from}
            onChange={allow}
          />
        )}
      </Await>
      <ul class="entries">
        {blocks.value?.blocked.map(({ id, name }) => (
          <li key={id} class="entry">
            <div>
              <PlayerLink name={name} /> <small>{t('player.blocked')}</small>
            </div>
            <Button label={t('player.unblock')} onClick={() => unblock(name)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Password(): VNode {
  const [current, setCurrent] = useState('');
  const [next, setNext] = useState('');
  const attempt = useAttempt('current_password', 'new_password');
  const change = async (): Promise<void> => {
    const body: Api['PasswordChange'] = {
      current_password: current || undefined,
      new_password: checkNewPassword('new_password', next),
    };
    await request('POST', '/auth/password', body);
    setCurrent('');
    setNext('');
    notify(t('player.password-changed'));
  };
  return (
    <Card title={t('player.password')}>
      <Form onSubmit={() => attempt.run(change)}>
        <TextField
          label={t('player.current-password')}
          secret
          autocomplete="current-password"
          value={current}
          onChange={setCurrent}
          problem={attempt.at.current_password}
        />
        <TextField
          label={t('player.new-password')}
          secret
          autocomplete="new-password"
          value={next}
          onChange={setNext}
          problem={attempt.at.new_password}
        />
        <Problem text={attempt.problem} />
        <Button label={t('player.change-password')} disabled={attempt.busy} />
      </Form>
    </Card>
  );
}

function Tokens(): VNode {
  const list = useCurrent('tokens', () => get<Api['TokenList']>('/me/tokens'));
  const [label, setLabel] = useState('');
  const [made, setMade] = useState<Api['PersonalToken'] | undefined>(undefined);
  const attempt = useAttempt('label');
  const make = async (): Promise<void> => {
    setMade(await request<Api['PersonalToken']>('POST', '/me/tokens', { label: checkLine('label', label, 1, 60) }));
    setLabel('');
    list.reload();
  };
  const revoke = (id: string): void => attempt.run(() => request('DELETE', path`/me/tokens/${id}`).then(list.reload));
  const tokens = list.value?.tokens ?? [];
  return (
    <Card title={t('player.tokens')}>
      <p class="soft">{rich('player.token-note', { link: outward('/api/docs') })}</p>
      <ul class="entries">
        {tokens.map((token) => (
          <li key={token.id} class="entry">
            <div>
              <b>{token.label}</b> <small>{t('player.made', { date: dateText(token.created_at_ms) })}</small>
            </div>
            <CarefulButton
              label={t('player.revoke-label', token)}
              icon={Trash2}
              look="icon"
              asks={{
                question: t('player.ask-revoke', token),
                detail: t('player.revoke-detail'),
                answer: t('player.revoke'),
                onConfirm: () => revoke(token.id),
              }}
            />
          </li>
        ))}
      </ul>
      {made?.token && tokens.some(({ id }) => id === made.id) && (
        <CopyField label={t('player.new-token')} text={made.token} />
      )}
      <Form class="row tight" onSubmit={() => attempt.run(make)}>
        <TextField
          label={t('player.token-label')}
          unlabelled
          placeholder={t('player.token-for')}
          problem={attempt.at.label}
          value={label}
          onChange={setLabel}
        />
        <Button label={t('player.create')} disabled={attempt.busy} />
      </Form>
      <Problem text={attempt.problem} />
    </Card>
  );
}

export const Account = (): VNode => (
  <>
    <Privacy />
    <Password />
    <Tokens />
  </>
);
