// Fetches the code that measures regions, on a site that has them and on no other.
import { region, regions } from './choice.ts';

const SEARCH_PATIENCE_MS = 2000;

/** Without that code, the page goes by what it remembers, or else by its own origin. */
const withFollower = (use: (follower: typeof import('./follower.ts')) => unknown): Promise<unknown> =>
  import('./follower.ts').then(use, () => undefined);

export const measureRegions = (): Promise<unknown> => withFollower((follower) => follower.measure());

export function followRegions(): void {
  let isStarted = false;
  regions.subscribe(({ length }) => {
    if (isStarted || length === 0) return;
    isStarted = true;
    void withFollower((follower) => follower.follow());
  });
}

/** A newcomer's first search waits a moment for the first measurement. */
export async function regionToQueueIn(): Promise<string | undefined> {
  if (!region.value)
    await Promise.race([measureRegions(), new Promise((late) => setTimeout(late, SEARCH_PATIENCE_MS))]);
  return region.value?.name;
}
