import axe from 'axe-core';
import { expect, test } from 'vitest';
import { WITH_ANALYST } from './server.ts';
import { server, serverFlags, visit } from './stage.ts';
import { populate, tour } from './tour.ts';
import { DESKTOP, PHONE } from './visitor.ts';

declare const window: { axe?: typeof axe };

serverFlags.push(WITH_ANALYST);

/** Runs in the page. */
async function problems(): Promise<string[]> {
  const { violations } = await (window.axe as typeof axe).run({ resultTypes: ['violations'], preload: false });
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} at ${target}`));
  return document.documentElement.scrollWidth > innerWidth ? [...found, 'scrolls sideways'] : found;
}

test('axe finds nothing on any screen, dark on a phone or light on a desktop', async () => {
  const cast = await populate(server);
  const visitor = await visit('/', { as: cast.me });
  const { page } = visitor;
  const found: string[] = [];
  await tour(server, cast, visitor, async (screen) => {
    if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
    for (const [colorScheme, { viewport }] of [
      ['dark', PHONE],
      ['light', DESKTOP],
    ] as const) {
      await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
      // The board follows a new size one frame later.
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      found.push(...(await page.evaluate(problems)).map((problem) => `${screen}, ${colorScheme}: ${problem}`));
    }
  });
  expect(found).toEqual([]);
}, 360_000);
