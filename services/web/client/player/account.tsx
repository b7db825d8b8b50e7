// The part of a profile that only its owner sees: privacy, blocks, password and API tokens.
import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { PlayerLink } from '../online/sides.tsx';
import { notify, notifyFailure } from '../shell/notices.ts';
import { Button, Form, Problem, Segments, TextField } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await, Card } from '../ui/page.tsx';
import { CopyField } from '../ui/share.tsx';
import { dateText } from './rating-graph.tsx';

function Privacy(): VNode {
  const account = useLoaded('me', () => get<Api['Me']>('/me'));
  const blocks = useLoaded('blocks', () => get<Api['BlockList']>('/me/blocks'));
  const allow = (challenges_from: Api['ChallengesFrom']): void =>
    void request('PUT', '/me/settings', { challenges_from }).catch(notifyFailure).then(account.reload);
  const unblock = (name: string): void =>
    void request('DELETE', path`/me/blocks/${name}`).then(blocks.reload, notifyFailure);
  return (
    <Card title="Privacy">
      <Await loaded={account}>
        {({ settings }) => (
          <Segments
            label="Who may challenge you"
            options={{ anyone: 'Anyone', friends: 'Friends' }}
            value={settings.challenges_from}
            onChange={allow}
          />
        )}
      </Await>
      <ul class="entries">
        {blocks.value?.blocked.map(({ id, name }) => (
          <li key={id} class="entry">
            <div>
              <PlayerLink name={name} /> <small>Blocked</small>
            </div>
            <Button label="Unblock" onClick={() => unblock(name)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Password(): VNode {
  const [current, setCurrent] = useState('');
  const [next, setNext] = useState('');
  const attempt = useAttempt();
  const change = async (): Promise<void> => {
    const body: Api['PasswordChange'] = { current_password: current || undefined, new_password: next };
    await request('POST', '/auth/password', body);
    setCurrent('');
    setNext('');
    notify('Your password is changed, and your other devices are signed out.');
  };
  return (
    <Card title="Password">
      <Form onSubmit={() => attempt.run(change)}>
        <TextField
          label="Current password"
          secret
          autocomplete="current-password"
          value={current}
          onChange={setCurrent}
        />
        <TextField label="New password" secret autocomplete="new-password" required value={next} onChange={setNext} />
        <Problem text={attempt.problem} />
        <Button label="Change password" disabled={attempt.busy} />
      </Form>
    </Card>
  );
}

function Tokens(): VNode {
  const list = useLoaded('tokens', () => get<Api['TokenList']>('/me/tokens'));
  const [label, setLabel] = useState('');
  const [made, setMade] = useState<Api['PersonalToken'] | undefined>(undefined);
  const attempt = useAttempt();
  const make = async (): Promise<void> => {
    setMade(await request<Api['PersonalToken']>('POST', '/me/tokens', { label }));
    setLabel('');
    list.reload();
  };
  const revoke = (id: string): void => attempt.run(() => request('DELETE', path`/me/tokens/${id}`).then(list.reload));
  const tokens = list.value?.tokens ?? [];
  return (
    <Card title="API tokens">
      <p class="soft">
        A token lets a program of yours play as you, through{' '}
        <a href="/api/docs" target="_blank" rel="noopener">
          the API
        </a>
        .
      </p>
      <ul class="entries">
        {tokens.map((token) => (
          <li key={token.id} class="entry">
            <div>
              <b>{token.label}</b> <small>Made {dateText(token.created_at_ms)}</small>
            </div>
            <Button label={`Revoke ${token.label}`} icon={Trash2} look="icon" onClick={() => revoke(token.id)} />
          </li>
        ))}
      </ul>
      {made?.token && tokens.some(({ id }) => id === made.id) && (
        <CopyField label="New token, shown only now" text={made.token} />
      )}
      <Form class="row tight" onSubmit={() => attempt.run(make)}>
        <TextField
          label="What the token is for"
          unlabelled
          placeholder="What is it for?"
          required
          value={label}
          onChange={setLabel}
        />
        <Button label="Create" disabled={attempt.busy} />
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
