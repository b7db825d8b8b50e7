// Times the way to each region, and says for how long the result holds.
import type { Region, RoundTrips } from './choice.ts';

const SAMPLES = 3;
const DEADLINE_MS = 4000;
const KEPT_MS = 60 * 60_000;
const KEPT_IN_DOUBT_MS = 5 * 60_000;

async function roundTripTo(url: string, signal: AbortSignal): Promise<number | null> {
  const times: number[] = [];
  try {
    while (times.length <= SAMPLES) {
      const sentAt = performance.now();
      const response = await fetch(`${url}/api/site`, { cache: 'no-store', signal });
      const ms = performance.now() - sentAt;
      // A connection serves again only once its answer is read.
      await response.text();
      if (!response.ok) break;
      times.push(ms);
    }
  } catch {
    // The samples so far stand.
  }
  // The first pays for the connection. Of the rest, the quickest owes least to a busy page.
  return times.length > 1 ? Math.round(Math.min(...times.slice(1))) : null;
}

export async function timeRoundTrips(regions: readonly Region[]): Promise<RoundTrips> {
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  return Object.fromEntries(await Promise.all(regions.map(async ({ url }) => [url, await roundTripTo(url, deadline)])));
}

/** `isAstray` says that the socket has had to do without its region. A negative age is a device's date set back. */
export function isOutdated(regions: readonly Region[], known: RoundTrips, ageMs: number, isAstray: boolean): boolean {
  const times = regions.map(({ url }) => known[url]);
  const keptMs = isAstray || times.includes(null) ? KEPT_IN_DOUBT_MS : KEPT_MS;
  return times.includes(undefined) || ageMs < 0 || ageMs > keptMs;
}
