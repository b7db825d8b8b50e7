// Lets the player choose a region: one of those that the site lists, each with its distance, or else any name.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { changePreferences, preferences } from '../lobby/queue.ts';
import { link } from '../online/link.ts';
import { site } from '../shell/site.ts';
import { Segments, TextField } from '../ui/controls.tsx';
import { changeRegionMemory, chosen, nearest, type Region, regions, roundTripMs } from './choice.ts';
import { measureRegions } from './start.ts';

const option = (name: string, detail = ''): VNode => (
  <>
    <bdi>{name}</bdi> <bdi>{detail}</bdi>
  </>
);

function distanceText(to: Region): string | undefined {
  const ms = roundTripMs(to);
  if (ms === undefined) return undefined;
  return ms === null ? t('settings.region-silent') : t('settings.round-trip', { ms });
}

/** Unlike a measurement, the player's own choice moves the socket also during a game. */
function choose(name: string): void {
  changeRegionMemory({ chosen: name });
  link.value?.goToFirstOrigin();
}

function ListedRegion(): VNode {
  useEffect(() => void measureRegions(), []);
  const options = Object.fromEntries([
    ['', option(t('settings.nearest'), nearest.value?.name)],
    ...regions.value.map((each) => [each.name, option(each.name, distanceText(each))]),
  ]);
  return (
    <div class="stack tight">
      <Segments label={t('lobby.region')} options={options} value={chosen.value?.name ?? ''} onChange={choose} />
      <small>{t('settings.regions-note')}</small>
    </div>
  );
}

function TypedRegion(): VNode {
  const [typed, setTyped] = useState(preferences.value.region);
  const change = (text: string): void => {
    setTyped(text);
    changePreferences({ region: text.trim() });
  };
  return (
    <TextField
      label={t('lobby.region')}
      note={t('settings.region-note')}
      placeholder={site.value.region}
      maxLength={32}
      value={typed}
      onChange={change}
    />
  );
}

export const RegionPicker = (): VNode => (
  <div class="region">{regions.value.length > 0 ? <ListedRegion /> : <TypedRegion />}</div>
);
