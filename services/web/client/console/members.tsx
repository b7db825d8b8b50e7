// The list of members: search it, narrow it to a group, and act on several at once.
import { FileUp, IdCard, UserMinus, UserPlus, Users } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { hasRole } from '../account/own.ts';
import { myId } from '../api/identity.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { GroupChoice, useGroups } from '../player/groups.tsx';
import { favouriteCategory, ratingText } from '../player/ratings.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { address } from '../shell/location.ts';
import { notifyFailure } from '../shell/notices.ts';
import { Button, TextField } from '../ui/controls.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Await, Page } from '../ui/page.tsx';
import { Pager, usePages } from '../ui/pager.tsx';
import { useSettled, useSteady } from '../ui/settled.ts';
import { AddMember } from './add-member.tsx';
import { NewCards } from './cards.tsx';
import { AddToGroup, changeGroup } from './grouping.tsx';
import { listMembers, Marks, type Member, MemberLink } from './member.tsx';

/** The server gives no more for one search. */
const MOST_FOUND = 50;

const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

interface RowsProps {
  members: Member[];
  selected: Member[];
  /** Without it, no one can be selected. */
  onSelect?: (members: Member[]) => void;
}

function Rows({ members, selected, onSelect }: RowsProps): VNode {
  const chosen = new Set(selected.map(({ id }) => id));
  const box = (label: string, these: Member[]): VNode | undefined => {
    const isChecked = these.every(({ id }) => chosen.has(id));
    const toggle = (): void => {
      const ids = new Set(these.map(({ id }) => id));
      onSelect?.([...selected.filter(({ id }) => !ids.has(id)), ...(isChecked ? [] : these)]);
    };
    return (
      onSelect && (
        <label class="tick">
          <input type="checkbox" aria-label={label} checked={isChecked} onChange={toggle} />
        </label>
      )
    );
  };
  return (
    <ul class="entries">
      <li class="entry soft">
        {box(t('members.select-all'), members)}
        <div role="status">{t('members.count', { count: members.length })}</div>
        {t('lobby.rating')}
      </li>
      {members.map((member) => (
        <li key={member.id} class="entry">
          {box(t('members.select', member), [member])}
          <div>
            <MemberLink name={member.name} /> <Marks of={member} />
            <small>{member.groups?.join(' · ')}</small>
          </div>
          <span dir="ltr">{ratingText(member.ratings[favouriteCategory(member)])}</span>
        </li>
      ))}
    </ul>
  );
}

export function MembersScreen(): VNode {
  const [typed, setTyped] = useEntryState('search', '');
  const [group, setGroup] = useEntryState('group', address.value.searchParams.get('group') ?? '');
  const [selected, setSelected] = useState<Member[]>([]);
  const groups = useGroups();
  const pages = usePages();
  const search = useSettled(typed.trim());
  const query: Record<string, string> = group
    ? { group }
    : search
      ? { search }
      : pages.cursor
        ? { cursor: pages.cursor }
        : {};
  const loaded = useCurrent(JSON.stringify(query), () => listMembers(query));
  const list = useSteady(loaded);
  const isOrganiser = hasRole('organiser');
  const names = selected.map(({ name }) => name);
  // New passwords for all that are ticked must not shut out the staff among them.
  const pupils = selected.filter(({ id, roles }) => id !== myId.value && !roles?.length).map(({ name }) => name);
  const changed = (): void => {
    setSelected([]);
    loaded.reload();
    groups.reload();
  };
  const ways = isOrganiser && (
    <div class="row">
      <Button label={t('members.import')} icon={FileUp} look="primary" href="/console/import" />
      <DialogButton label={t('members.add')} icon={UserPlus}>
        {(close) => <AddMember group={group} onClose={close} />}
      </DialogButton>
    </div>
  );
  return (
    <Page title={t('console.section-members')} aside={ways}>
      <div class="card stack">
        <div class="pair wide">
          <TextField
            label={t('members.search')}
            placeholder={t('members.search-hint')}
            maxLength={60}
            value={typed}
            onChange={setTyped}
          />
          <GroupChoice groups={groups.value?.groups} none={t('members.everyone')} value={group} onChange={setGroup} />
        </div>
        <Await loaded={list}>
          {({ members, next_cursor }) => {
            const shown = group ? members.filter(({ name }) => plain(name).includes(plain(search))) : members;
            if (shown.length === 0)
              return (
                <p class="empty" role="status">
                  {t('members.none-found')}
                </p>
              );
            return (
              <>
                <Rows members={shown} selected={selected} onSelect={isOrganiser ? setSelected : undefined} />
                {query.search && shown.length >= MOST_FOUND && <p class="soft">{t('members.narrow')}</p>}
                {!group && !search && (
                  <Pager pages={pages} next={next_cursor} labels={[t('account.back'), t('lobby.more')]} />
                )}
              </>
            );
          }}
        </Await>
      </div>
      {selected.length > 0 && (
        <div class="action-bar">
          <b role="status">{t('members.selected', { count: selected.length })}</b>
          <DialogButton label={t('members.add-to-group')} icon={Users}>
            {(close) => <AddToGroup names={names} onChange={changed} onClose={close} />}
          </DialogButton>
          {group && (
            <Button
              label={t('members.remove-from', { group })}
              icon={UserMinus}
              onClick={() => changeGroup(group, { remove: names }).then(changed, notifyFailure)}
            />
          )}
          <DialogButton label={t('members.cards')} icon={IdCard} disabled={pupils.length === 0}>
            {(close) => <NewCards of={{ names: pupils }} count={pupils.length} onClose={close} />}
          </DialogButton>
          <Button label={t('ui.cancel')} look="quiet" onClick={() => setSelected([])} />
        </div>
      )}
    </Page>
  );
}
