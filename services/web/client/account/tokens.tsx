// The player's API tokens: lists, makes and revokes them.
import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { get, path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { dateText, rich, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { Button, Form, outward, Problem, Select, TextField } from '../ui/controls.tsx';
import { CarefulButton } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Card } from '../ui/page.tsx';
import { CopyField } from '../ui/share.tsx';

/** What a token can be made for. One that is not limited has no scopes. */
const SCOPES = {
  all: undefined,
  bot: ['bot:play'],
  board: ['board:play', 'challenge:write'],
  tournaments: ['tournament:write'],
} satisfies Record<string, Api['TokenScope'][] | undefined>;

/** `changes` counts the changes to the account, since a new password revokes the tokens. */
export function Tokens({ changes }: { changes: number }): VNode {
  const list = useCurrent(`tokens ${changes}`, () => get<Api['TokenList']>('/me/tokens'));
  const [label, setLabel] = useState('');
  const [purpose, setPurpose] = useState<keyof typeof SCOPES>('all');
  const [made, setMade] = useState<Api['PersonalToken'] | undefined>(undefined);
  const attempt = useAttempt('label');
  const make = async (): Promise<void> => {
    const body = { label: checkLine('label', label, 1, 60), scopes: SCOPES[purpose] };
    setMade(await request<Api['PersonalToken']>('POST', '/me/tokens', body));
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
              <b>{token.label}</b> <small>{t('player.made', { date: dateText(token.created_at_ms) })}</small>{' '}
              <small dir="ltr">{token.scopes?.join(', ')}</small>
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
      <Select
        label={t('player.scopes')}
        value={purpose}
        onChange={setPurpose}
        options={{
          all: t('player.scopes-all'),
          bot: t('player.scopes-bot'),
          board: t('player.scopes-board'),
          tournaments: t('player.scopes-tournaments'),
        }}
      />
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
