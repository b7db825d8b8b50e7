// The groups: make one, open its members or its leaderboard, or delete it.
import { Plus, Trash2, Trophy } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, request } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { useGroups } from '../player/groups.tsx';
import { notifyFailure } from '../shell/notices.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { CarefulButton } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Page } from '../ui/page.tsx';
import { changeGroup, checkGroup } from './grouping.tsx';

export function GroupsScreen(): VNode {
  const list = useGroups();
  const [typed, setTyped] = useState('');
  const attempt = useAttempt('group');
  const make = async (): Promise<void> => {
    await changeGroup(checkGroup(typed), {});
    setTyped('');
    list.reload();
  };
  const remove = (name: string): void =>
    void request('DELETE', path`/console/groups/${name}`).then(list.reload, notifyFailure);
  return (
    <Page title={t('console.section-groups')}>
      <div class="card stack">
        <p class="soft">{t('members.groups-note')}</p>
        <Form class="row tight" onSubmit={() => attempt.run(make)}>
          <TextField
            label={t('members.new-group')}
            unlabelled
            placeholder={t('members.new-group')}
            value={typed}
            onChange={setTyped}
            problem={attempt.at.group}
          />
          <Button label={t('player.create')} icon={Plus} disabled={attempt.busy} />
        </Form>
        <Problem text={attempt.problem} />
        <Await loaded={list}>
          {({ groups }) => (
            <ul class="entries">
              {groups.map(({ name, members }) => (
                <li key={name} class="entry">
                  <div>
                    <a class="player-link" href={path`/console/members?group=${name}`}>
                      <bdi>{name}</bdi>
                    </a>
                    <small>{t('members.count', { count: members })}</small>
                  </div>
                  <Button
                    label={t('members.leaderboard-of', { name })}
                    icon={Trophy}
                    look="icon"
                    href={path`/groups/${name}`}
                  />
                  <CarefulButton
                    label={t('members.delete-group', { name })}
                    icon={Trash2}
                    look="icon"
                    asks={{
                      question: t('members.delete-group', { name }),
                      detail: t('members.delete-note'),
                      answer: t('members.delete'),
                      onConfirm: () => remove(name),
                    }}
                  />
                </li>
              ))}
            </ul>
          )}
        </Await>
      </div>
    </Page>
  );
}
