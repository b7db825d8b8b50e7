// Settings, offline use, shortcuts and credits.
import '../styles/settings.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { LANGUAGES } from '../language/languages.ts';
import { t } from '../language/translate.ts';
import { RegionPicker } from '../region/picker.tsx';
import { changeSettings, type Settings, settings } from '../shell/settings.ts';
import { Segments, Select, Switch } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { About } from './about.tsx';
import { OfflinePane } from './offline-pane.tsx';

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
  const options = { browser: t('settings.browser-language'), ...names };
  return (
    <div class="stack tight">
      <Select label={t('settings.language')} options={options} {...bound('language')} />
      <small>{t('settings.model-made')}</small>
    </div>
  );
}

const Look = (): VNode => (
  <div class="stack">
    <LanguagePicker />
    <Segments
      label={t('settings.theme')}
      options={{ system: t('settings.automatic'), light: t('settings.light'), dark: t('settings.dark') }}
      {...bound('theme')}
    />
    <Segments
      label={t('shell.board')}
      options={{
        green: swatch('green', t('settings.green')),
        slate: swatch('slate', t('settings.slate')),
        stone: swatch('stone', t('settings.stone')),
      }}
      {...bound('board')}
    />
    <Segments
      label={t('settings.pieces')}
      options={{
        classic: sample('classic', t('settings.classic')),
        pebble: sample('pebble', t('settings.pebble')),
        facet: sample('facet', t('settings.facet')),
      }}
      {...bound('pieces')}
    />
    <Segments
      label={t('settings.coordinates')}
      options={{
        inside: t('settings.inside'),
        outside: t('settings.outside'),
        squares: t('settings.on-all'),
        none: t('settings.no-coordinates'),
      }}
      {...bound('coordinates')}
    />
  </div>
);

export function SettingsDialog({ onClose }: Closable): VNode {
  const tabs = {
    look: t('settings.tab-look'),
    play: t('shell.tab-play'),
    offline: t('settings.tab-offline'),
    about: t('settings.tab-about'),
  };
  const [tab, setTab] = useState<keyof typeof tabs>('look');
  return (
    <Dialog title={t('shell.settings')} onClose={onClose}>
      <div class="settings">
        <Tabs tabs={tabs} current={tab} onChange={setTab}>
          {tab === 'look' && <Look />}
          {tab === 'play' &&
            SWITCHES.map((key) => <Switch key={key} label={t(`settings.set-${key}`)} {...bound(key)} />)}
          {tab === 'play' && <RegionPicker />}
          {tab === 'offline' && <OfflinePane />}
          {tab === 'about' && <About />}
        </Tabs>
      </div>
    </Dialog>
  );
}
