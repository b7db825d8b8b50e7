// All the leaderboards, on a page of their own.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { GroupLinks, useGroups } from '../player/groups.tsx';
import { CATEGORIES, type Category } from '../player/ratings.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { Button, Form, Segments, Select, Switch, TextField } from '../ui/controls.tsx';
import { Page } from '../ui/page.tsx';
import { Leaders, named } from './leaders.tsx';

export function LeaderboardsPage(): VNode {
  const [category, setCategory] = useEntryState<Category>('speed', 'blitz');
  const [season, setSeason] = useEntryState<'all' | 'current'>('season', 'all');
  const [region, setRegion] = useEntryState('region', '');
  const [typed, setTyped] = useState(region);
  const [everyone, setEveryone] = useEntryState('everyone', false);
  const groups = useGroups().value?.groups ?? [];
  return (
    <Page title={t('lobby.leaderboards')} narrow>
      <GroupLinks names={groups.map(({ name }) => name)} />
      <div class="card stack">
        <Select
          label={t('lobby.category')}
          unlabelled
          options={named(CATEGORIES)}
          value={category}
          onChange={setCategory}
        />
        <div class="pair wide">
          <Segments
            label={t('lobby.season')}
            unlabelled
            options={{ all: t('lobby.all-time'), current: t('lobby.this-month') }}
            value={season}
            onChange={setSeason}
          />
          {/* A month's board is one for all regions. */}
          {season === 'all' && (
            <Form class="row tight" onSubmit={() => setRegion(typed.trim())}>
              <TextField
                label={t('lobby.region')}
                unlabelled
                placeholder={t('lobby.any-region')}
                maxLength={32}
                value={typed}
                onChange={setTyped}
              />
              <Button label={t('lobby.filter')} />
            </Form>
          )}
        </div>
        <Switch label={t('player.with-provisional')} value={everyone} onChange={setEveryone} />
        <Leaders
          category={category}
          everyone={everyone}
          onEveryone={setEveryone}
          query={{ limit: '100', ...(season === 'all' ? { region } : { season }) }}
        />
      </div>
    </Page>
  );
}
