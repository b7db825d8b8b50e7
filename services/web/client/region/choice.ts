// Which region this browser plays in, on a site that has several: the player's choice, or else the nearest.
import { computed } from '@preact/signals';
import type { Api } from '../api/types.ts';
import { site } from '../shell/site.ts';
import { remembered } from '../shell/storage.ts';

export type Region = Api['RegionDoor'];

/** In milliseconds, by a region's URL. Null is for one that did not answer. */
export type RoundTrips = Partial<Record<string, number | null>>;

/** A blank `chosen` asks for the nearest. `measuredAt` is by the device's date. */
export const [regionMemory, changeRegionMemory] = remembered('region', {
  chosen: '',
  roundTrips: {} as RoundTrips,
  measuredAt: 0,
});

/** Empty on a site that is all in one place. */
export const regions = computed((): Region[] => site.value.regions ?? []);

const byDistance = computed(() => {
  const ms = ({ url }: Region): number => regionMemory.value.roundTrips[url] ?? Number.MAX_VALUE;
  return regions.value.toSorted((one, other) => ms(one) - ms(other));
});

export const roundTripMs = (to: Region): number | null | undefined => regionMemory.value.roundTrips[to.url];

export const nearest = computed(() => byDistance.value.find((each) => typeof roundTripMs(each) === 'number'));
export const chosen = computed(() => regions.value.find(({ name }) => name === regionMemory.value.chosen));
export const region = computed(() => chosen.value ?? nearest.value);

/** Where to open a socket, in the order to try. The page's own origin is one that its security policy always allows. */
export function socketOrigins(): string[] {
  const all = byDistance.peek().map(({ url }) => url);
  return [...new Set([region.peek()?.url ?? location.origin, location.origin, ...all])];
}
