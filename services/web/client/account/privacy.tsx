import type { VNode } from 'preact';
import { get, path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { PlayerLink } from '../online/sides.tsx';
import { notifyFailure } from '../shell/notices.ts';
import { Button, Segments } from '../ui/controls.tsx';
import { Card } from '../ui/page.tsx';
import { account } from './own.ts';

export function Privacy(): VNode {
  const settings = account.latest.value?.settings;
  const blocks = useCurrent('blocks', () => get<Api['BlockList']>('/me/blocks'));
  const allow = (challenges_from: Api['ChallengesFrom']): void =>
    void request('PUT', '/me/settings', { challenges_from })
      .catch(notifyFailure)
      .then(() => account.refresh());
  const unblock = (name: string): void =>
    void request('DELETE', path`/me/blocks/${name}`).then(blocks.reload, notifyFailure);
  return (
    <Card title={t('player.privacy')}>
      {settings && (
        <Segments
          label={t('player.who-may')}
          options={{ anyone: t('player.anyone'), friends: t('lobby.friends') }}
          value={settings.challenges_from}
          onChange={allow}
        />
      )}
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
