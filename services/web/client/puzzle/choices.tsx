// The kinds of puzzle to choose from, each with an address of its own.
import { CalendarDays, History, Shapes, Shuffle } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { address } from '../shell/location.ts';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import type { Choice } from './supply.ts';

type Theme = Api['Theme'];

const GROUPS = {
  phases: ['opening', 'middlegame', 'endgame'],
  mates: ['mate', 'mateIn1', 'mateIn2', 'mateIn3', 'mateIn4', 'backRankMate', 'smotheredMate'],
  tactics: [
    'hangingPiece',
    'fork',
    'pin',
    'skewer',
    'discoveredAttack',
    'doubleCheck',
    'sacrifice',
    'promotion',
    'deflection',
    'attraction',
    'trappedPiece',
    'zugzwang',
    'quietMove',
    'defensiveMove',
  ],
} as const satisfies Record<string, Theme[]>;

export const themeName = (theme: Theme): string => t(`puzzle.theme.${theme}`);

export function choiceIn({ searchParams }: URL): Choice {
  const themes = Object.values(GROUPS).flat();
  return { theme: themes.find((theme) => theme === searchParams.get('theme')), mine: searchParams.has('mine') };
}

function current(href: string): 'page' | undefined {
  const { pathname, search } = address.value;
  return pathname + search === href ? 'page' : undefined;
}

export function ThemeLinks({ themes, onClick }: { themes: readonly Theme[]; onClick?: () => void }): VNode {
  return (
    <div class="row theme-links">
      {themes.map((theme) => {
        const href = `/puzzles?theme=${theme}`;
        return (
          <a key={theme} href={href} aria-current={current(href)} onClick={onClick}>
            {themeName(theme)}
          </a>
        );
      })}
    </div>
  );
}

const Themes = ({ onClose }: Closable): VNode => (
  <Dialog title={t('puzzle.themes')} onClose={onClose}>
    {(Object.keys(GROUPS) as (keyof typeof GROUPS)[]).map((group) => (
      <div key={group} class="field">
        <span>{t(`puzzle.group-${group}`)}</span>
        <ThemeLinks themes={GROUPS[group]} onClick={onClose} />
      </div>
    ))}
  </Dialog>
);

const KINDS = [
  ['mixed', '/puzzles', Shuffle],
  ['daily', '/puzzles/daily', CalendarDays],
  ['mine', '/puzzles?mine', History],
] as const;

export function Choices(): VNode {
  const { theme } = choiceIn(address.value);
  return (
    <nav class={`tools minor puzzle-kinds ${theme ? 'themed' : ''}`} aria-label={t('shell.section-puzzles')}>
      {KINDS.map(([kind, href, Icon]) => (
        <a key={kind} class="button tool" href={href} aria-current={current(href)}>
          <Icon size={18} />
          <span>{t(`puzzle.${kind}`)}</span>
        </a>
      ))}
      <DialogButton label={theme ? themeName(theme) : t('puzzle.themes')} icon={Shapes} look="tool">
        {(close) => <Themes onClose={close} />}
      </DialogButton>
    </nav>
  );
}
