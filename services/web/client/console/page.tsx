// What `/console` shows: the sections that one's roles open, and the screen that the address names.
import {
  Activity,
  Archive,
  House,
  type LucideIcon,
  Scale,
  ScrollText,
  Settings,
  ShieldAlert,
  ShieldUser,
  SpellCheck,
  Swords,
  User,
  Users,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { account, hasRole } from '../account/own.ts';
import { AddSecondFactor } from '../account/second-factor.tsx';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useFresh } from '../online/copy.ts';
import { Button } from '../ui/controls.tsx';
import { DeadEnd, Waiting } from '../ui/page.tsx';
import { AuditScreen } from './audit.tsx';
import { BackupsScreen } from './backups.tsx';
import { CardsScreen } from './cards.tsx';
import { CaseScreen } from './case.tsx';
import { CasesScreen } from './cases.tsx';
import { DossierScreen } from './dossier.tsx';
import { EventScreen, GamesScreen } from './games.tsx';
import { GroupsScreen } from './groups.tsx';
import { HealthScreen } from './health.tsx';
import { ImportScreen } from './import.tsx';
import { MembersScreen } from './members.tsx';
import { NewRoundScreen } from './new-round.tsx';
import { Overview } from './overview.tsx';
import { PuzzlesScreen } from './puzzles.tsx';
import { ReportScreen } from './report.tsx';
import { ReportsScreen } from './reports.tsx';
import { SettingsScreen } from './settings.tsx';
import { StaffScreen } from './staff.tsx';
import { WordsScreen } from './words.tsx';

interface Screen {
  /** Without one, any role will do. */
  role?: Api['StaffRole'];
  show(part: string): VNode;
}

const SECTIONS = {
  overview: { icon: House, show: () => <Overview /> },
  members: { icon: User, show: (name) => (name ? <DossierScreen name={name} /> : <MembersScreen />) },
  groups: { icon: Users, role: 'organiser', show: () => <GroupsScreen /> },
  games: { icon: Swords, show: () => <GamesScreen /> },
  reports: { icon: ShieldAlert, role: 'moderator', show: (id) => (id ? <ReportScreen id={id} /> : <ReportsScreen />) },
  'fair-play': {
    icon: Scale,
    role: 'moderator',
    show: (name) => (name ? <CaseScreen name={name} /> : <CasesScreen />),
  },
  words: { icon: SpellCheck, role: 'moderator', show: () => <WordsScreen /> },
  settings: { icon: Settings, role: 'admin', show: () => <SettingsScreen /> },
  staff: { icon: ShieldUser, role: 'admin', show: () => <StaffScreen /> },
  audit: { icon: ScrollText, role: 'admin', show: () => <AuditScreen /> },
  health: { icon: Activity, role: 'admin', show: () => <HealthScreen /> },
  backups: { icon: Archive, role: 'admin', show: () => <BackupsScreen /> },
} satisfies Record<string, Screen & { icon: LucideIcon }>;

type Section = keyof typeof SECTIONS;

/** These are reached from a section, which stays marked. */
const TASKS: Record<string, Screen & { under: Section }> = {
  import: { under: 'members', role: 'organiser', show: () => <ImportScreen /> },
  cards: { under: 'members', role: 'organiser', show: () => <CardsScreen /> },
  round: { under: 'games', role: 'organiser', show: () => <NewRoundScreen /> },
  events: { under: 'games', role: 'organiser', show: (tag) => (tag ? <EventScreen tag={tag} /> : <GamesScreen />) },
  puzzles: { under: 'overview', role: 'admin', show: () => <PuzzlesScreen /> },
};

const SCREENS = new Map<string, Screen & { under?: Section }>(Object.entries({ ...SECTIONS, ...TASKS }));

const isOpen = ({ role }: Screen): boolean => !role || hasRole(role);

function Sections({ current }: { current: string }): VNode {
  const nav = useRef<HTMLElement>(null);
  // On a phone they are one row, wider than the screen.
  useLayoutEffect(() => {
    const row = nav.current;
    const link = row?.querySelector<HTMLElement>('[aria-current]');
    if (!row || !link) return;
    const sizes = new ResizeObserver(() =>
      row.scrollTo({ left: link.offsetLeft - (row.clientWidth - link.offsetWidth) / 2 }),
    );
    sizes.observe(row);
    return () => sizes.disconnect();
  }, []);
  const link = (name: Section): VNode => {
    const Icon = SECTIONS[name].icon;
    return (
      <a
        key={name}
        href={name === 'overview' ? '/console' : `/console/${name}`}
        aria-current={name === current ? 'page' : undefined}
      >
        <Icon size={18} />
        {name === 'games' && hasRole('organiser') ? t('console.rounds') : t(`console.section-${name}`)}
      </a>
    );
  };
  return (
    <nav ref={nav} aria-label={t('shell.console')}>
      {(Object.keys(SECTIONS) as Section[]).filter((name) => isOpen(SECTIONS[name])).map(link)}
    </nav>
  );
}

export function ConsolePage({ id, part }: { id: string; part: string }): VNode {
  useFresh(account, false);
  const [isAddingFactor, setAddingFactor] = useState(false);
  const own = account.latest.value;
  if (!own) return <Waiting />;
  // The roles count before the recovery codes have been read, and the console must not take those away.
  if (own.needs_second_factor || isAddingFactor) {
    const close = (): void => void account.refresh().then(() => setAddingFactor(false));
    return (
      <DeadEnd title={t('account.second-factor')} why={t('console.needs-factor')}>
        <Button label={t('account.set-up')} look="primary" onClick={() => setAddingFactor(true)} />
        {isAddingFactor && <AddSecondFactor onClose={close} />}
      </DeadEnd>
    );
  }
  if (own.roles.length === 0) return <DeadEnd title={t('shell.console')} why={t('console.staff-only')} />;
  const name = id || 'overview';
  const screen = SCREENS.get(name);
  return (
    <div class="console">
      <Sections current={screen?.under ?? name} />
      {!screen && <DeadEnd title={t('shell.no-page')} why={t('shell.no-page-why')} />}
      {screen &&
        (isOpen(screen) ? (
          screen.show(part)
        ) : (
          <DeadEnd title={t('shell.console')} why={t('error.reason.needs_role')} />
        ))}
    </div>
  );
}
