// The site's settings. Only what has changed is sent, so that two admins do not undo each other's work.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { account } from '../account/own.ts';
import { checkLength, checkLine } from '../api/checks.ts';
import { get, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { spanText } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { refreshSite } from '../shell/site.ts';
import { Button, Form, Problem, Switch, TextField } from '../ui/controls.tsx';
import type { Bind } from '../ui/draft.ts';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await, Card, Page } from '../ui/page.tsx';
import { CountChoice, daysText } from './count-choice.tsx';

type Settings = Required<Api['SiteSettings']>;
type Flag = 'sign_up' | 'guests' | 'chat' | 'phrases_only' | 'tournaments_by_organisers' | 'staff_need_second_factor';

const KEPT = ['guests', 'challenges', 'chat', 'logs'] as const;
const MAX_PAGE = 20_000;

function SettingsForm({ first }: { first: Api['SettingsView'] }): VNode {
  const [{ settings: saved, fixed }, setView] = useState(first);
  const [changes, setChanges] = useState<Partial<Settings>>({});
  const attempt = useAttempt('name', 'privacy', 'terms');
  const draft = { ...saved, ...changes } as Settings;
  const bind: Bind<Settings> = (key) => ({
    value: draft[key],
    onChange: (value) =>
      setChanges(({ [key]: _, ...others }) => (value === saved[key] ? others : { ...others, [key]: value })),
  });
  /** A flag on the server's command line wins over what is stored. */
  const lock = (key: keyof Settings, note?: string): { disabled: boolean; note?: string } =>
    fixed.includes(key) ? { disabled: true, note: t('admin.fixed') } : { disabled: false, note };
  const flag = (key: Flag): VNode => (
    <Switch label={t(`admin.${key}`)} {...lock(key, t(`admin.${key}-note`))} {...bind(key)} />
  );
  const save = async (): Promise<void> => {
    checkLine('name', draft.name, 1, 60);
    for (const page of ['privacy', 'terms'] as const) checkLength(page, draft[page], 0, MAX_PAGE);
    setView(await request<Api['SettingsView']>('PUT', '/console/settings', changes));
    setChanges({});
    notify(t('admin.saved'));
    await Promise.all([refreshSite(), account.refresh()]);
  };
  const isClosed = draft.visibility === 'members';
  return (
    <Form onSubmit={() => attempt.run(save)}>
      <Card title={t('admin.access')}>
        <TextField label={t('admin.site-name')} {...lock('name')} {...bind('name')} problem={attempt.at.name} />
        <Switch
          label={t('admin.members-only')}
          {...lock('visibility', t('admin.members-only-note'))}
          value={isClosed}
          onChange={(closed) => bind('visibility').onChange(closed ? 'members' : 'public')}
        />
        {flag('sign_up')}
        {isClosed && draft.sign_up && <p class="callout">{t('admin.open-door')}</p>}
        {!isClosed && flag('guests')}
        {flag('staff_need_second_factor')}
      </Card>
      <Card title={t('shell.tab-play')}>
        {flag('chat')}
        {draft.chat && flag('phrases_only')}
        {flag('tournaments_by_organisers')}
      </Card>
      <Card title={t('admin.pages')}>
        <p class="soft">{t('admin.pages-note')}</p>
        <TextField label={t('shell.page-privacy')} rows={5} {...bind('privacy')} problem={attempt.at.privacy} />
        <TextField label={t('shell.page-terms')} rows={5} {...bind('terms')} problem={attempt.at.terms} />
      </Card>
      <Card title={t('admin.retention')}>
        <p class="soft">{t('admin.retention-note')}</p>
        <div class="pair wide halves">
          {KEPT.map((kind) => (
            <CountChoice
              key={kind}
              label={t(`admin.keep-${kind}`)}
              counts={[7, 30, 90, 180, 365, 730]}
              text={daysText}
              none={t('admin.for-ever')}
              {...bind(`keep_${kind}_days`)}
            />
          ))}
        </div>
      </Card>
      <Card title={t('console.section-backups')}>
        <div class="pair wide">
          <CountChoice
            label={t('admin.backup-every')}
            counts={[1, 6, 12, 24, 168]}
            text={(hours) => spanText(hours * 3_600_000)}
            none={t('admin.no-schedule')}
            {...bind('backup_every_h')}
          />
          <CountChoice
            label={t('admin.backups-kept')}
            counts={[1, 3, 7, 14, 30]}
            text={String}
            value={draft.backups_kept}
            onChange={(count) => bind('backups_kept').onChange(count ?? 1)}
          />
        </div>
      </Card>
      {Object.keys(changes).length > 0 && (
        <div class="action-bar">
          <b role="status">{t('admin.unsaved')}</b>
          <Button label={t('admin.discard')} look="quiet" onClick={() => setChanges({})} />
          <Button label={t('lobby.save')} look="primary" disabled={attempt.busy} />
          <Problem text={attempt.problem} />
        </div>
      )}
    </Form>
  );
}

export const SettingsScreen = (): VNode => (
  <Page title={t('console.section-settings')}>
    <Await loaded={useLoaded('settings', () => get<Api['SettingsView']>('/console/settings'))}>
      {(view) => <SettingsForm first={view} />}
    </Await>
  </Page>
);
