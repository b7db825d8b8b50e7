// How the site is doing.
import { CircleCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { locale, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { messageOf } from '../shell/notices.ts';
import { site } from '../shell/site.ts';
import { Problem } from '../ui/controls.tsx';
import { Await, Card, Page } from '../ui/page.tsx';
import { backupAge } from './backups.tsx';

const REFRESH_MS = 10_000;

export const readHealth = (): Promise<Api['Health']> => get('/console/health');

export const Problems = ({ of: problems }: { of: Api['Problem'][] }): VNode => (
  <>
    {problems.map((problem) => (
      <Problem key={problem} text={t(`admin.problem.${problem}`)} />
    ))}
  </>
);

export function HealthScreen(): VNode {
  const loaded = useCurrent('health', readHealth, REFRESH_MS);
  const show = (health: Api['Health']): VNode => (
    <>
      {!!loaded.error && <Problem text={messageOf(loaded.error)} />}
      <Problems of={health.problems} />
      {!loaded.error && health.problems.length === 0 && (
        <p class="callout well">
          <CircleCheck size={20} /> {t('admin.all-well')}
        </p>
      )}
      <dl class="card totals">
        {(['players_online', 'running_games', 'open_reports'] as const).map((figure) => (
          <div key={figure}>
            <dt>{t(`admin.${figure}`)}</dt>
            <dd>{health[figure].toLocaleString(locale.value)}</dd>
          </div>
        ))}
      </dl>
      <Card title={t('admin.server')}>
        <dl class="facts">
          <dt>{t('admin.last-backup')}</dt>
          <dd>
            <a href="/console/backups">{backupAge(health.last_backup_at_ms)}</a>
          </dd>
          {site.value.mail && (
            <>
              <dt>{t('admin.waiting-mails')}</dt>
              <dd>{health.waiting_mails}</dd>
            </>
          )}
          <dt>{t('admin.version')}</dt>
          <dd>
            <bdi>{health.version}</bdi>
          </dd>
          <dt>{t('admin.services')}</dt>
          <dd>{t('admin.service-counts', health)}</dd>
        </dl>
      </Card>
    </>
  );
  return (
    <Page title={t('console.section-health')}>
      <Await loaded={loaded}>{show}</Await>
    </Page>
  );
}
