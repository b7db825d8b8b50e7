// Lets the player choose a region, and shows how far each one is.
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { link } from '../online/link.ts';
import { Segments } from '../ui/controls.tsx';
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
  return ms === null ? t('lobby.region-silent') : t('lobby.round-trip', { ms });
}

/** Unlike a measurement, the player's own choice moves the socket also during a game. */
function choose(name: string): void {
  changeRegionMemory({ chosen: name });
  link.value?.goToFirstOrigin();
}

export function RegionPicker(): VNode {
  useEffect(() => void measureRegions(), []);
  const options = Object.fromEntries([
    ['', option(t('lobby.nearest'), nearest.value?.name)],
    ...regions.value.map((each) => [each.name, option(each.name, distanceText(each))]),
  ]);
  return (
    <div class="stack tight regions">
      <Segments label={t('lobby.region')} options={options} value={chosen.value?.name ?? ''} onChange={choose} />
      <small>{t('lobby.regions-note')}</small>
    </div>
  );
}
