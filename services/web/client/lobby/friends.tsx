// Friends: who is online, requests both ways, and a challenge in one click.
import { Check, Swords, UserPlus, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { get, path, request } from '../api/http.ts';
import { me } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { listen } from '../online/link.ts';
import { PlayerLink } from '../online/sides.tsx';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await, Card } from '../ui/page.tsx';

const REFRESH_MS = 20_000;

export function Friends({ onChallenge }: { onChallenge: (name: string) => void }): VNode {
  const list = useLoaded(`${me.value?.id}`, () => get<Api['FriendList']>('/me/friends'), REFRESH_MS);
  const { reload } = list;
  useEffect(() => listen((message) => message.type === 'friends' && reload()), [reload]);
  const [typed, setTyped] = useState('');
  const attempt = useAttempt();
  const change = (method: 'PUT' | 'DELETE', name: string): void =>
    attempt.run(async () => {
      await request(method, path`/me/friends/${name.trim()}`);
      if (name === typed) setTyped('');
      reload();
    });

  const row = ({ id, name }: Api['Player'], note: ComponentChildren, buttons: ComponentChildren): VNode => (
    <li key={id} class="entry">
      <div>
        <PlayerLink name={name} />
        <small>{note}</small>
      </div>
      {buttons}
    </li>
  );
  const refuse = (label: string, name: string): VNode => (
    <Button label={label} icon={X} look="icon" onClick={() => change('DELETE', name)} />
  );
  return (
    <Card title="Friends">
      <Await loaded={list}>
        {({ friends, incoming, outgoing }) => (
          <ul class="entries">
            {incoming.map((player) =>
              row(player, 'Wants to be your friend', [
                refuse(`Decline ${player.name}`, player.name),
                <Button
                  key="accept"
                  label={`Accept ${player.name}`}
                  icon={Check}
                  look="icon"
                  onClick={() => change('PUT', player.name)}
                />,
              ]),
            )}
            {friends
              .toSorted((a, b) => Number(b.online) - Number(a.online))
              .map((friend) =>
                row(
                  friend,
                  <span class={`presence ${friend.online ? 'here' : ''}`}>{friend.online ? 'Online' : 'Offline'}</span>,
                  <Button
                    label={`Challenge ${friend.name}`}
                    icon={Swords}
                    look="icon"
                    onClick={() => onChallenge(friend.name)}
                  />,
                ),
              )}
            {outgoing.map((player) =>
              row(player, 'Request sent', refuse(`Withdraw the request to ${player.name}`, player.name)),
            )}
          </ul>
        )}
      </Await>
      <Form class="row tight" onSubmit={() => typed.trim() && change('PUT', typed)}>
        <TextField
          label="A friend’s name"
          unlabelled
          placeholder="Add a friend by name"
          value={typed}
          onChange={setTyped}
        />
        <Button label="Add friend" icon={UserPlus} look="icon" />
      </Form>
      <Problem text={attempt.problem} />
    </Card>
  );
}
