// Friends: who is online, requests both ways, and a challenge in one click.
import { Check, type LucideIcon, Swords, UserPlus, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkName } from '../api/checks.ts';
import { Refusal } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useFresh } from '../online/copy.ts';
import { PlayerLink } from '../online/sides.tsx';
import { messageOf, notifyFailure } from '../shell/notices.ts';
import { Button, Form, TextField } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Card } from '../ui/page.tsx';
import { friends, relate } from './inbox.ts';

const REFRESH_MS = 20_000;

function AddFriend(): VNode {
  const [typed, setTyped] = useState('');
  const attempt = useAttempt('name');
  const add = async (): Promise<void> => {
    await relate('PUT', 'friends', checkName('name', typed)).catch((error) => {
      throw new Refusal(messageOf(error), 'name');
    });
    setTyped('');
  };
  return (
    <Form class="row tight" onSubmit={() => attempt.run(add)}>
      <TextField
        label={t('lobby.friend-name')}
        unlabelled
        placeholder={t('lobby.add-by-name')}
        value={typed}
        onChange={setTyped}
        problem={attempt.at.name}
      />
      <Button label={t('lobby.add-friend')} icon={UserPlus} look="icon" />
    </Form>
  );
}

const row = ({ id, name }: Api['Player'], note: ComponentChildren, ...buttons: VNode[]): VNode => (
  <li key={id} class="entry">
    <div>
      <PlayerLink name={name} />
      <small>{note}</small>
    </div>
    {buttons}
  </li>
);

const answer = (label: string, icon: LucideIcon, method: 'PUT' | 'DELETE', name: string): VNode => (
  <Button label={label} icon={icon} look="icon" onClick={() => relate(method, 'friends', name).catch(notifyFailure)} />
);

export function Friends({ onChallenge }: { onChallenge: (name: string) => void }): VNode {
  useFresh(friends, REFRESH_MS);
  const list = friends.latest.value;
  return (
    <Card title={t('lobby.friends')}>
      <ul class="entries">
        {list.incoming.map((player) =>
          row(
            player,
            t('lobby.wants-friendship'),
            answer(t('lobby.decline-name', player), X, 'DELETE', player.name),
            answer(t('lobby.accept-name', player), Check, 'PUT', player.name),
          ),
        )}
        {list.friends
          .toSorted((a, b) => Number(b.online) - Number(a.online))
          .map((friend) =>
            row(
              friend,
              <span class={`presence ${friend.online ? 'here' : ''}`}>
                {friend.online ? t('online.online') : t('lobby.offline')}
              </span>,
              <Button
                label={t('lobby.challenge-name', friend)}
                icon={Swords}
                look="icon"
                onClick={() => onChallenge(friend.name)}
              />,
            ),
          )}
        {list.outgoing.map((player) =>
          row(player, t('lobby.request-sent'), answer(t('lobby.withdraw-name', player), X, 'DELETE', player.name)),
        )}
      </ul>
      <AddFriend />
    </Card>
  );
}
