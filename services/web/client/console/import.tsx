// Imports a member list: take it, say what its columns mean, see what would happen, and do it.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { requestPatiently } from '../api/http.ts';
import { Refusal } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { Button, Problem, Select } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Card, Page, Waiting } from '../ui/page.tsx';
import { useSettled, useSteady } from '../ui/settled.ts';
import { LocalAddressWarning, showCards } from './cards.tsx';
import { checkGroup, GroupField } from './grouping.tsx';
import { ListFaults } from './list-faults.tsx';
import { type List, ListSource } from './list-source.tsx';

type Preview = Api['ListPreview'];
type Meaning = Preview['columns'][number]['meaning'];

const ROWS_SHOWN = 4;

const meaningNames = (): Record<Meaning, string> => ({
  name: t('members.whole-name'),
  first_name: t('members.first-name'),
  last_name: t('members.last-name'),
  group: t('player.group'),
  rating: t('lobby.rating'),
  password: t('player.password'),
  ignore: t('members.ignore'),
});

function Columns({
  preview,
  meanings,
  onChange,
}: {
  preview: Preview;
  meanings: Meaning[];
  onChange: (meanings: Meaning[]) => void;
}): VNode {
  // Only groups can come from several columns, so another meaning moves from where it was.
  const assign = (place: number, meaning: Meaning): void =>
    onChange(
      meanings.map((old, index) => (index === place ? meaning : old === meaning && old !== 'group' ? 'ignore' : old)),
    );
  return (
    <div class="list-columns">
      {preview.columns.map(({ heading }, place) => (
        <div key={place} class={meanings[place] === 'ignore' ? 'ignored' : undefined}>
          <Select
            label={heading || t('members.column', { number: place + 1 })}
            options={meaningNames()}
            value={meanings[place] ?? 'ignore'}
            onChange={(meaning) => assign(place, meaning)}
          />
          {preview.rows.slice(0, ROWS_SHOWN).map((row, index) => (
            <p key={index}>
              <bdi>{row[place]}</bdi>
            </p>
          ))}
        </div>
      ))}
    </div>
  );
}

const Outcome = ({ members }: Api['Import']): VNode => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
  <ul class="entries scrolling" tabIndex={0} aria-label={t('console.section-members')}>
    {members.map(({ name, rating, groups, existing }) => (
      <li key={name} class="entry">
        <div>
          <bdi>{name}</bdi> <span class="soft">{[rating, ...(groups ?? [])].join(' · ')}</span>
        </div>
        <span class={`badge ${existing ? '' : 'live'}`}>
          {existing ? t('members.is-updated') : t('members.is-new')}
        </span>
      </li>
    ))}
  </ul>
);

function Plan({
  list,
  preview,
  group,
  onGroup,
}: {
  list: List;
  preview: Preview;
  group: string;
  onGroup: (group: string) => void;
}): VNode {
  const [assigned, setMeanings] = useState<Meaning[] | undefined>(undefined);
  const meanings = assigned ?? preview.columns.map(({ meaning }) => meaning);
  const attempt = useAttempt('group');
  const send = async (dry_run: boolean): Promise<Api['Import']> => {
    if (!meanings.some((meaning) => meaning.endsWith('name'))) throw new Refusal(t('members.needs-name'));
    const query = {
      update: 'true',
      columns: meanings.join(),
      dry_run: String(dry_run),
      ...(group.trim() && { group: checkGroup(group) }),
    };
    return requestPatiently('POST', `/console/members?${new URLSearchParams(query)}`, list.body);
  };
  const trial = useSteady(useLoaded(`${list.id} ${meanings} ${useSettled(group)}`, () => send(true)));
  const tally = ({ members }: Api['Import']): string => {
    const updated = members.filter(({ existing }) => existing).length;
    return t('members.tally', { added: members.length - updated, updated });
  };
  const run = async (): Promise<void> => {
    const done = await send(false);
    if (!showCards(done.members)) navigate('/console/members');
    notify(`${t('members.imported')} ${tally(done)}`);
  };
  return (
    <>
      <Card
        title={t('members.step-columns')}
        aside={<span class="soft">{t('members.rows', { count: preview.row_count })}</span>}
      >
        <Columns preview={preview} meanings={meanings} onChange={setMeanings} />
        <GroupField
          label={t('members.all-in-group')}
          placeholder={t('console.optional')}
          value={group}
          onChange={onGroup}
          problem={attempt.at.group}
        />
      </Card>
      <Card title={t('members.step-check')} aside={trial.value && <b role="status">{tally(trial.value)}</b>}>
        {trial.error ? <ListFaults error={trial.error} /> : trial.value ? <Outcome {...trial.value} /> : <Waiting />}
        <p class="soft">{t('members.import-note')}</p>
        {trial.value?.members.some(({ existing }) => !existing) && <LocalAddressWarning />}
        <Problem text={attempt.problem} />
        {attempt.busy && <progress aria-label={t('ui.loading')} />}
        <Button
          label={t('members.import-it')}
          look="primary"
          disabled={attempt.busy || !trial.value || !!trial.error}
          onClick={() => attempt.run(run)}
        />
      </Card>
    </>
  );
}

export function ImportScreen(): VNode {
  const [list, setList] = useState<List | undefined>(undefined);
  const [group, setGroup] = useState('');
  const { value: read, error } = useSteady(
    useLoaded(list?.id ?? '', async () =>
      list ? { list, preview: await requestPatiently<Preview>('POST', '/console/list-preview', list.body) } : null,
    ),
  );
  return (
    <Page title={t('members.import')}>
      <Card title={t('members.step-list')}>
        <ListSource example={t('members.paste-hint')} onChange={setList} />
        {!!error && <ListFaults error={error} />}
      </Card>
      {/* Correcting a row keeps what was said of the columns. */}
      {read && (
        <Plan
          key={JSON.stringify(read.preview.columns.map(({ heading }) => heading))}
          {...read}
          group={group}
          onGroup={setGroup}
        />
      )}
    </Page>
  );
}
