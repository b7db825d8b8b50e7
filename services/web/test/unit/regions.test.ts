import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Socket } from '../../client/api/socket.ts';
import { changeRegionMemory, region, socketOrigins } from '../../client/region/choice.ts';
import { isOutdated, timeRoundTrips } from '../../client/region/round-trips.ts';
import { refreshSite } from '../../client/shell/site.ts';
import { must } from '../must.ts';

const [OWN, LIMA, OSLO, PERTH] = ['https://own.test', 'https://lima.test', 'https://oslo.test', 'https://perth.test'];
const REGIONS = [
  { name: 'lima', url: LIMA },
  { name: 'oslo', url: OSLO },
  { name: 'perth', url: PERTH },
];
const MINUTE_MS = 60_000;

function siteAnswers(site: object): Promise<void> {
  vi.stubGlobal('fetch', async () => Response.json(site));
  return refreshSite();
}

beforeEach(async () => {
  vi.stubGlobal('location', { origin: OWN });
  await siteAnswers({ regions: REGIONS });
  changeRegionMemory({ chosen: '', roundTrips: { [LIMA]: null, [OSLO]: 200, [PERTH]: 20 } });
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('the nearest region comes first, then the page’s own origin, then the rest by distance', () => {
  expect([region.value?.name, socketOrigins()]).toEqual(['perth', [PERTH, OWN, OSLO, LIMA]]);
});

test('before a measurement there is no region, and the page’s own origin comes first', () => {
  changeRegionMemory({ roundTrips: {} });
  expect([region.value, socketOrigins()]).toEqual([undefined, [OWN, LIMA, OSLO, PERTH]]);
});

test('a choice holds for as long as the site lists it', async () => {
  changeRegionMemory({ chosen: 'oslo' });
  expect([region.value?.name, socketOrigins()]).toEqual(['oslo', [OSLO, OWN, PERTH, LIMA]]);
  await siteAnswers({ regions: REGIONS.filter(({ name }) => name !== 'oslo') });
  expect(region.value?.name).toBe('perth');
  await siteAnswers({});
  expect([region.value, socketOrigins()]).toEqual([undefined, [OWN]]);
});

test('a round trip is the quickest fetch but the first, and a region that fails has none', async () => {
  vi.useFakeTimers();
  const delaysMs: Record<string, number[]> = { [LIMA]: [5, 90, 70, 80], [OSLO]: [900, 30], [PERTH]: [1, 1, 1, 1] };
  vi.stubGlobal('fetch', async (address: string) => {
    const { origin } = new URL(address);
    const ms = must(delaysMs[origin]?.shift());
    await new Promise((done) => setTimeout(done, ms));
    return { ok: origin !== PERTH, text: async () => '' };
  });
  const timed = timeRoundTrips(REGIONS);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await timed).toEqual({ [LIMA]: 70, [OSLO]: 30, [PERTH]: null });
});

test.each([
  ['holds for an hour', 1, 59, false, false],
  ['ends after an hour', 1, 61, false, true],
  ['ends when a region is added', undefined, 0, false, true],
  ['ends when the date is set back', 1, -1, false, true],
  ['with a silent region holds a while', null, 4, false, false],
  ['with a silent region ends sooner', null, 6, false, true],
  ['ends sooner while the socket is elsewhere', 1, 6, true, true],
])('a measurement %s', (_rule, lima, minutes, isAstray, expected) => {
  expect(isOutdated(REGIONS, { [LIMA]: lima, [OSLO]: 2, [PERTH]: 3 }, minutes * MINUTE_MS, isAstray)).toBe(expected);
});

/** Opens a socket in a world where each origin does as `fates` says, and by default refuses. */
function dial(fates: Record<string, 'answers' | 'hangs' | 'throws'>) {
  vi.useFakeTimers();
  const tried: string[] = [];
  class Line {
    static readonly OPEN = 1;
    readonly readyState = 1;
    onopen?: () => void;
    onerror?: () => void;
    onmessage?: (event: { data: string }) => void;
    private readonly origin: string;
    constructor(address: string) {
      this.origin = address.replace(/^ws/, 'http');
      tried.push(this.origin);
      const fate = fates[this.origin];
      if (fate === 'throws') throw new Error('forbidden');
      if (fate !== 'hangs') setTimeout(() => (fate ? this.onopen : this.onerror)?.(), 1);
    }
    send(): void {
      setTimeout(() => (fates[this.origin] ? this.onmessage?.({ data: '{"type": "pong"}' }) : this.onerror?.()), 1);
    }
    close(): void {}
  }
  vi.stubGlobal('WebSocket', Line);
  return { tried, socket: new Socket({ origins: socketOrigins, path: '', heartbeatMs: () => 2000, onMessage() {} }) };
}

test.each([
  ['refuses gets a second try', {}, [PERTH, PERTH]],
  ['hangs gets one try', { [PERTH]: 'hangs' }, [PERTH]],
  ['is forbidden gets one try', { [PERTH]: 'throws' }, [PERTH]],
] as const)('a region that %s, and then the others have their turn', (_fate, fates, first) => {
  const { tried, socket } = dial({ ...fates, [LIMA]: 'answers' });
  vi.advanceTimersByTime(MINUTE_MS);
  expect([tried, socket.state.value]).toEqual([[...first, OWN, OSLO, LIMA], 'open']);
});

test('after a gap in the device’s network, the socket is back in its own region', () => {
  const fates: Parameters<typeof dial>[0] = { [PERTH]: 'answers' };
  const { tried, socket } = dial(fates);
  vi.advanceTimersByTime(100);
  delete fates[PERTH];
  while (tried.filter((origin) => origin === LIMA).length < 3) vi.advanceTimersToNextTimer();
  vi.advanceTimersByTime(10);
  for (const origin of socketOrigins()) fates[origin] = 'answers';
  vi.advanceTimersByTime(MINUTE_MS);
  expect([socket.origin, socket.state.value]).toEqual([PERTH, 'open']);
});
