// What each file of browser tests starts from: a server and a Chromium of its own. A test fails if any of its
// pages threw, broke the Content-Security-Policy or reached for another host.
import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { Server } from './server.ts';
import { launchChromium, type VisitOptions, Visitor } from './visitor.ts';

export let server: Server;
/** A file may add to these before its tests begin. */
export const serverFlags: string[] = [];
let browser: Browser;
const visitors: Visitor[] = [];

/** `address` is a path on this file's server, or a whole URL. */
export async function visit(address: string, options?: VisitOptions): Promise<Visitor> {
  const visitor = await Visitor.arrive(browser, new URL(address, server.url).href, options);
  visitors.push(visitor);
  return visitor;
}

/** Both players of a new game, seated. */
export async function seatBoth(terms: object = {}, whiteOptions: VisitOptions & { url?: string } = {}) {
  const game = await server.pair(terms);
  const { url = '', ...options } = whiteOptions;
  const [white, black] = await Promise.all([
    visit(`${url}/game/${game.id}`, { as: game.white, ...options }),
    visit(`/game/${game.id}`, { as: game.black }),
  ]);
  await Promise.all([white.sees('ms lag'), black.sees('ms lag')]);
  return { game, white, black };
}

beforeAll(async () => {
  [server, browser] = await Promise.all([Server.start(...serverFlags), launchChromium()]);
});

afterEach(async () => {
  const leaving = visitors.splice(0);
  const faults = leaving.flatMap(({ faults, tolerates }) => faults.filter((fault) => !tolerates?.test(fault)));
  await Promise.all(leaving.map(({ page }) => page.context().close()));
  expect(faults).toEqual([]);
});

afterAll(() => Promise.all([browser?.close(), server?.stop()]));
