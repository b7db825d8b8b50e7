// The site's groups, such as its classes or teams: as links, and as a choice.
import '../styles/profile.css';
import { Users } from 'lucide-preact';
import type { VNode } from 'preact';
import { get, path } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { Button, Select } from '../ui/controls.tsx';
import { type Loaded, useLoaded } from '../ui/lifetime.ts';

export const useGroups = (): Loaded<Api['GroupList']> => useLoaded('groups', () => get('/groups'));

export const GroupLinks = ({ names }: { names: string[] }): VNode | null =>
  names.length > 0 ? (
    <nav class="row group-links" aria-label={t('player.groups')}>
      {names.map((name) => (
        <Button key={name} label={name} icon={Users} href={path`/groups/${name}`} />
      ))}
    </nav>
  ) : null;

interface ChoiceProps {
  groups: Api['GroupSummary'][] | undefined;
  label?: string;
  /** What choosing no group, the empty value, is called. */
  none: string;
  value: string;
  onChange: (group: string) => void;
}

/** Nothing, on a site without groups. */
export function GroupChoice({ groups, label = t('player.group'), none, value, onChange }: ChoiceProps): VNode | null {
  if (!groups?.length) return null;
  // An object would put a group such as "7" before all other keys.
  const options = Object.fromEntries([[':', none], ...groups.map(({ name }) => [`:${name}`, name])]);
  return (
    <Select label={label} options={options} value={`:${value}`} onChange={(key: string) => onChange(key.slice(1))} />
  );
}
