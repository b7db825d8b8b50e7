// The console's first screen: what needs attention, and the usual things to do.
import {
  FileText,
  FileUp,
  IdCard,
  Scale,
  ShieldAlert,
  ShieldCheck,
  ShieldUser,
  Swords,
  Target,
  User,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { account, hasRole } from '../account/own.ts';
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { site } from '../shell/site.ts';
import { Page, Way } from '../ui/page.tsx';
import { useCases } from './cases.tsx';
import { Problems, readHealth } from './health.tsx';

function OpenReports(): VNode {
  const count = useCurrent('reports', () => get<Api['ReportList']>('/console/reports')).value?.reports.length;
  const note = count ? t('console.open-reports', { count }) : t('console.to-reports');
  return (
    <a href="/console/reports" class={count ? 'due' : undefined}>
      <Way icon={ShieldAlert} title={t('console.section-reports')} note={note} />
    </a>
  );
}

function OpenCases(): VNode {
  const count = useCases().value?.cases.length;
  const note = count ? t('console.open-cases', { count }) : t('console.to-cases');
  return (
    <a href="/console/fair-play" class={count ? 'due' : undefined}>
      <Way icon={Scale} title={t('console.section-fair-play')} note={note} />
    </a>
  );
}

function Troubles(): VNode {
  return <Problems of={useCurrent('health', readHealth).value?.problems ?? []} />;
}

export function Overview(): VNode {
  const [isOrganiser, isAdmin] = [hasRole('organiser'), hasRole('admin')];
  const steps = [
    [isOrganiser, '/console/import', FileUp, t('members.import'), t('console.to-import')],
    [isOrganiser, '/console/cards', IdCard, t('members.cards'), t('console.to-cards')],
    [isOrganiser, '/console/round', Swords, t('rounds.new'), t('console.to-round')],
    [true, '/console/members', User, t('console.find-member'), t('console.to-members')],
    [isAdmin, '/console/staff', ShieldUser, t('console.share-work'), t('console.to-staff')],
    [isAdmin, '/console/puzzles', Target, t('admin.add-puzzles'), t('console.to-puzzles')],
    [
      isAdmin && !site.value.pages.includes('privacy'),
      '/console/settings',
      FileText,
      t('console.write-privacy'),
      t('console.to-privacy'),
    ],
    [
      !account.latest.value?.has_second_factor,
      '/account',
      ShieldCheck,
      t('account.second-factor'),
      t('console.to-factor'),
    ],
  ] as const;
  return (
    <Page title={t('shell.console')}>
      {isAdmin && <Troubles />}
      <div class="ways">
        {steps.map(
          ([isShown, href, icon, title, note]) =>
            isShown && (
              <a key={href} href={href}>
                <Way icon={icon} title={title} note={note} />
              </a>
            ),
        )}
        {hasRole('moderator') && <OpenReports />}
        {hasRole('moderator') && <OpenCases />}
      </div>
    </Page>
  );
}
