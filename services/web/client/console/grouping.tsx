// Puts members into a group, which is made if it is new.
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { path, request } from '../api/http.ts';
import { Refusal } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useGroups } from '../player/groups.tsx';
import { notify } from '../shell/notices.ts';
import { TextField } from '../ui/controls.tsx';
import { type Closable, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';

export const changeGroup = (group: string, change: Api['GroupChange']): Promise<void> =>
  request('POST', path`/console/groups/${group}`, change);

export function checkGroup(text: string): string {
  const group = checkLine('group', text, 1, 60);
  // A browser would resolve these as steps in a path.
  if (/^\.\.?$/.test(group)) throw new Refusal(t('ui.no-name'), 'group');
  return group;
}

interface FieldProps {
  label?: string;
  placeholder?: string;
  value: string;
  onChange: (group: string) => void;
  problem?: Error;
}

/** Offers the groups that there are, and takes a new name too. */
export function GroupField(props: FieldProps): VNode {
  const list = useId();
  const groups = useGroups().value?.groups;
  return (
    <>
      <TextField label={t('player.group')} note={t('members.group-hint')} maxLength={60} list={list} {...props} />
      <datalist id={list}>
        {groups?.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function AddToGroup({ names, onChange, onClose }: Closable & { names: string[]; onChange: () => void }): VNode {
  const [typed, setTyped] = useState('');
  const attempt = useAttempt('group');
  const add = async (): Promise<void> => {
    const group = checkGroup(typed);
    await changeGroup(group, { add: names });
    notify(t('members.added-to', { group }));
    onClose();
    onChange();
  };
  return (
    <FormDialog
      title={t('members.add-to-group')}
      answer={t('members.add-it')}
      attempt={attempt}
      onSubmit={add}
      onClose={onClose}
    >
      <GroupField value={typed} onChange={setTyped} problem={attempt.at.group} />
    </FormDialog>
  );
}
