// Settings, offline use, shortcuts and credits.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Segments, Switch } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { OfflinePane } from './offline-pane.tsx';
import { changeSettings, type Settings, settings } from './settings.ts';

const TABS = ['Look', 'Play', 'Offline', 'About'] as const;

const SWITCHES = {
  sound: 'Sound',
  premoves: 'Premoves',
  autoQueen: 'Always promote to a queen',
  confirmMoves: 'Confirm each move',
  typedMoves: 'A field for typing moves',
  zen: 'Zen mode in online games',
  advantageBar: 'Advantage bar against the computer',
} satisfies Partial<Record<keyof Settings, string>>;

const SHORTCUTS = {
  '← →': 'Step through the moves',
  'Home End': 'First and last move',
  F: 'Flip the board',
  M: 'Type a move',
  Z: 'Zen mode',
  Esc: 'Clear a selection, a premove or arrows',
};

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

const Look = (): VNode => (
  <div class="stack">
    <Segments label="Theme" options={{ system: 'Automatic', light: 'Light', dark: 'Dark' }} {...bound('theme')} />
    <Segments
      label="Board"
      options={{ green: swatch('green', 'Green'), slate: swatch('slate', 'Slate'), stone: swatch('stone', 'Stone') }}
      {...bound('board')}
    />
    <Segments
      label="Pieces"
      options={{
        classic: sample('classic', 'Classic'),
        pebble: sample('pebble', 'Pebble'),
        facet: sample('facet', 'Facet'),
      }}
      {...bound('pieces')}
    />
    <Segments
      label="Coordinates"
      options={{ inside: 'Inside', outside: 'Outside', squares: 'On all', none: 'None' }}
      {...bound('coordinates')}
    />
  </div>
);

const About = (): VNode => (
  <div class="stack">
    <dl class="facts">
      {Object.entries(SHORTCUTS).map(([keys, effect]) => [<dt key={keys}>{keys}</dt>, <dd key={effect}>{effect}</dd>])}
    </dl>
    <p class="soft">
      flagfall is free software under the GNU GPL, version 3 or later. So are Stockfish, its engine, and Lichess’s
      chessground and chessops. The Classic pieces are by Colin M. L. Burnett (GPL). Opening names are Lichess’s (public
      domain), icons are Lucide’s (ISC), and the typeface is Figtree (OFL). The other pieces and the sounds are
      flagfall’s own.{' '}
      <a href="/licences.txt" target="_blank" rel="noopener">
        The libraries’ licences
      </a>
    </p>
    <a href="/api/docs" target="_blank" rel="noopener">
      The API, for bots and boards
    </a>
  </div>
);

export function SettingsDialog({ onClose }: Closable): VNode {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Look');
  return (
    <Dialog title="Settings" onClose={onClose}>
      <div class="settings">
        <Tabs tabs={Object.fromEntries(TABS.map((name) => [name, name]))} current={tab} onChange={setTab}>
          {tab === 'Look' && <Look />}
          {tab === 'Play' &&
            (Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((key) => (
              <Switch key={key} label={SWITCHES[key]} {...bound(key)} />
            ))}
          {tab === 'Offline' && <OfflinePane />}
          {tab === 'About' && <About />}
        </Tabs>
      </div>
    </Dialog>
  );
}
