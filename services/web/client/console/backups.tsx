// The site's backups: how old they are, a new one now, and a download.
import { Archive } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { get, path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { locale, momentText, rich, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Page } from '../ui/page.tsx';
import { DownloadButton } from '../ui/share.tsx';

const REFRESH_MS = 2000;

export function backupAge(atMs: number | null): string {
  if (atMs === null) return t('admin.no-backup');
  const minutes = Math.max(0, Math.floor((Date.now() - atMs) / 60_000));
  const [count, unit] =
    minutes < 60
      ? [minutes, 'minute' as const]
      : minutes < 48 * 60
        ? [minutes / 60, 'hour' as const]
        : [minutes / 1440, 'day' as const];
  if (minutes === 0) return t('admin.just-now');
  return new Intl.RelativeTimeFormat(locale.value).format(-Math.floor(count), unit);
}

function sizeText(bytes: number): string {
  const [size, unit] = bytes < 1e6 ? [bytes / 1e3, 'kilobyte'] : [bytes / 1e6, 'megabyte'];
  return size.toLocaleString(locale.value, { style: 'unit', unit, maximumSignificantDigits: 3 });
}

function Backup({ name, at_ms, bytes }: Api['BackupFile']): VNode {
  const id = useId();
  return (
    <li class="entry">
      <div id={id}>
        <b>{backupAge(at_ms)}</b>{' '}
        <small>
          {momentText(at_ms)} · {sizeText(bytes)}
        </small>
      </div>
      <DownloadButton
        label={t('account.download')}
        describedBy={id}
        route={path`/console/backups/${name}`}
        name={name}
      />
    </li>
  );
}

export function BackupsScreen(): VNode {
  const list = useCurrent('backups', () => get<Api['BackupList']>('/console/backups'), REFRESH_MS);
  const attempt = useAttempt();
  const start = (): void => attempt.run(() => request('POST', '/console/backups').then(list.reload));
  const button = list.value?.available && (
    <Button
      label={t('admin.back-up')}
      icon={Archive}
      look="primary"
      disabled={attempt.busy || list.value.running}
      onClick={start}
    />
  );
  return (
    <Page title={t('console.section-backups')} aside={button}>
      <div class="card stack">
        <Await loaded={list}>
          {({ available, running, failure, backups }) => (
            <>
              <p class="soft">
                {available
                  ? rich('admin.backups-note', { link: (words) => <a href="/console/settings">{words}</a> })
                  : t('admin.no-folder')}
              </p>
              <Problem text={attempt.problem ?? (failure ? t('admin.backup-failed', { failure }) : undefined)} />
              {running && <progress aria-label={t('admin.back-up')} />}
              {available && !running && backups.length === 0 && <p class="empty">{t('admin.no-backup')}</p>}
              <ul class="entries">
                {backups.map((backup) => (
                  <Backup key={backup.name} {...backup} />
                ))}
              </ul>
            </>
          )}
        </Await>
      </div>
    </Page>
  );
}
