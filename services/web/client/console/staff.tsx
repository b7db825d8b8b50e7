// Who has which role.
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { account } from '../account/own.ts';
import { request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { notify } from '../shell/notices.ts';
import { Button, Switch } from '../ui/controls.tsx';
import { type Closable, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Card, Page } from '../ui/page.tsx';
import { dossierOf, listMembers, Marks, type Member, MemberLink, MemberPicker } from './member.tsx';

const ROLES = ['organiser', 'moderator', 'admin'] as const;

export function RolesDialog({ member, onChange, onClose }: Closable & { member: Member; onChange: () => void }): VNode {
  const [roles, setRoles] = useState(member.roles ?? []);
  const save = async (): Promise<void> => {
    await request('PUT', `${dossierOf(member.name)}/roles`, { roles } satisfies Api['Roles']);
    notify(t('admin.saved'));
    onClose();
    onChange();
    await account.refresh();
  };
  return (
    <FormDialog title={member.name} answer={t('lobby.save')} attempt={useAttempt()} onSubmit={save} onClose={onClose}>
      {ROLES.map((role) => (
        <Switch
          key={role}
          label={t(`console.role-${role}`)}
          note={t(`admin.may-${role}`)}
          value={roles.includes(role)}
          onChange={(has) => setRoles(has ? [...roles, role] : roles.filter((held) => held !== role))}
        />
      ))}
    </FormDialog>
  );
}

function Colleague({ member, onEdit }: { member: Member; onEdit: () => void }): VNode {
  const id = useId();
  return (
    <li class="entry">
      <div id={id}>
        <MemberLink name={member.name} /> <Marks of={member} />
      </div>
      <Button label={t('admin.roles')} describedBy={id} onClick={onEdit} />
    </li>
  );
}

export function StaffScreen(): VNode {
  const list = useCurrent('staff', () => listMembers({ staff: 'true' }));
  const [edited, setEdited] = useState<Member | undefined>(undefined);
  return (
    <Page title={t('console.section-staff')}>
      <div class="card stack">
        <Await loaded={list}>
          {({ members }) => (
            <>
              <ul class="entries">
                {members.map((member) => (
                  <Colleague key={member.id} member={member} onEdit={() => setEdited(member)} />
                ))}
              </ul>
              <MemberPicker label={t('admin.give-role')} without={members.map(({ id }) => id)} onPick={setEdited} />
            </>
          )}
        </Await>
      </div>
      <Card title={t('admin.roles')}>
        <dl class="facts">
          {ROLES.flatMap((role) => [
            <dt key={role}>{t(`console.role-${role}`)}</dt>,
            <dd key={`${role}:`}>{t(`admin.may-${role}`)}</dd>,
          ])}
        </dl>
      </Card>
      {edited && <RolesDialog member={edited} onChange={list.reload} onClose={() => setEdited(undefined)} />}
    </Page>
  );
}
