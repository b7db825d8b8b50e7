// A member as the console's lists show them, and a field that finds one.
import { Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, path } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { BotMark } from '../online/sides.tsx';
import { Button, TextField } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Await } from '../ui/page.tsx';
import { useSettled, useSteady } from '../ui/settled.ts';

export type Member = Api['Member'];

const MOST_OFFERED = 6;

export const dossierOf = (name: string): string => path`/console/members/${name}`;

export const listMembers = (query: Record<string, string>): Promise<Api['MemberPage']> =>
  get(`/console/members?${new URLSearchParams(query)}`);

export const MemberLink = ({ name }: { name: string }): VNode => (
  <a class="player-link" href={dossierOf(name)}>
    <bdi>{name}</bdi>
  </a>
);

export const Marks = ({ of: member }: { of: Member }): VNode => (
  <span class="marks">
    <BotMark of={member} />
    {member.roles?.map((role) => (
      <span key={role} class="badge live">
        {t(`console.role-${role}`)}
      </span>
    ))}
    {member.banned && <span class="badge bad">{t('moderation.banned')}</span>}
    {member.muted && <span class="badge strong">{t('moderation.muted')}</span>}
  </span>
);

interface PickerProps {
  label: string;
  /** The ids of those who are not on offer. */
  without: string[];
  onPick: (member: Member) => void;
}

export function MemberPicker({ label, without, onPick }: PickerProps): VNode {
  const [typed, setTyped] = useState('');
  const [picks, setPicks] = useState(0);
  const search = useSettled(typed.trim());
  const found = useSteady(useLoaded(search, async () => (search ? (await listMembers({ search })).members : null)));
  const pick = (member: Member): void => {
    setTyped('');
    setPicks(picks + 1);
    onPick(member);
  };
  const offer = (members: Member[] | null): VNode | null => {
    const offered = members?.filter(({ id }) => !without.includes(id)).slice(0, MOST_OFFERED);
    if (!offered?.length) return members && <p class="soft">{t('members.none-found')}</p>;
    return (
      <div class="row group-links">
        {offered.map((member) => (
          <Button key={member.id} label={member.name} icon={Plus} onClick={() => pick(member)} />
        ))}
      </div>
    );
  };
  return (
    <div class="stack tight">
      {/* The button that was pressed goes, so a new field takes the focus for the next name. */}
      <TextField
        key={picks}
        focused={picks > 0}
        label={label}
        placeholder={t('members.search-hint')}
        maxLength={60}
        value={typed}
        onChange={setTyped}
      />
      {typed.trim() && <Await loaded={found}>{offer}</Await>}
    </div>
  );
}
