// Settings, offline use, shortcuts and credits.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LANGUAGES } from '../language/languages.ts';
import { t } from '../language/translate.ts';
import { regions } from '../region/choice.ts';
import { RegionPicker } from '../region/picker.tsx';
import { Segments, Select, Switch } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { later } from '../ui/later.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { OfflinePane } from './offline-pane.tsx';
import { changeSettings, type Settings, settings } from './settings.ts';

const SWITCHES = ['sound', 'premoves', 'autoQueen', 'confirmMoves', 'typedMoves', 'zen', 'advantageBar'] as const;

/** The props that tie a control to one setting. */
const bound = <K extends keyof Settings>(key: K): { value: Settings[K]; onChange: (value: Settings[K]) => void } => ({
  value: settings.value[key],
  onChange: (value) => changeSettings({ [key]: value }),
});

const sample = (set: Settings['pieces'], name: string): VNode => (
  <>
    <span class="sample" data-pieces={set}>
      <i class="piece white knight" />
    </span>
    {name}
  </>
);

const swatch = (board: Settings['board'], name: string): VNode => (
  <>
    <i class="swatch" data-board={board} /> {name}
  </>
);

function LanguagePicker(): VNode {
  const names = Object.fromEntries(Object.entries(LANGUAGES).map(([language, { name }]) => [language, name]));
  const options = { browser: t('shell.browser-language'), ...names };
  return (
    <div class="stack tight">
      <Select label={t('shell.language')} options={options} {...bound('language')} />
      <small>{t('shell.model-made')}</small>
    </div>
  );
}

const Look = (): VNode => (
  <div class="stack">
    <LanguagePicker />
    <Segments
      label={t('shell.theme')}
      options={{ system: t('shell.automatic'), light: t('shell.light'), dark: t('shell.dark') }}
      {...bound('theme')}
    />
    <Segments
      label={t('shell.board')}
      options={{
        green: swatch('green', t('shell.green')),
        slate: swatch('slate', t('shell.slate')),
        stone: swatch('stone', t('shell.stone')),
      }}
      {...bound('board')}
    />
    <Segments
      label={t('shell.pieces')}
      options={{
        classic: sample('classic', t('shell.classic')),
        pebble: sample('pebble', t('shell.pebble')),
        facet: sample('facet', t('shell.facet')),
      }}
      {...bound('pieces')}
    />
    <Segments
      label={t('shell.coordinates')}
      options={{
        inside: t('shell.inside'),
        outside: t('shell.outside'),
        squares: t('shell.on-all'),
        none: t('shell.no-coordinates'),
      }}
      {...bound('coordinates')}
    />
  </div>
);

const AboutPart = later(() => import('./about.tsx'));

export function SettingsDialog({ onClose }: Closable): VNode {
  const tabs = {
    look: t('shell.tab-look'),
    play: t('shell.tab-play'),
    offline: t('shell.tab-offline'),
    about: t('shell.tab-about'),
  };
  const [tab, setTab] = useState<keyof typeof tabs>('look');
  return (
    <Dialog title={t('shell.settings')} onClose={onClose}>
      <div class="settings">
        <Tabs tabs={tabs} current={tab} onChange={setTab}>
          {tab === 'look' && <Look />}
          {tab === 'play' && SWITCHES.map((key) => <Switch key={key} label={t(`shell.set-${key}`)} {...bound(key)} />)}
          {tab === 'play' && regions.value.length > 0 && <RegionPicker />}
          {tab === 'offline' && <OfflinePane />}
          {tab === 'about' && <AboutPart>{({ About }) => <About />}</AboutPart>}
        </Tabs>
      </div>
    </Dialog>
  );
}
