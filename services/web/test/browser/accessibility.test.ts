import AxeBuilder from '@axe-core/playwright';
import { expect, test } from 'vitest';
import { server, visit } from './stage.ts';
import { populate, tour } from './tour.ts';
import { DESKTOP, PHONE } from './visitor.ts';

test('axe finds nothing on any screen, light on a desktop or dark on a phone, and none scrolls sideways', async () => {
  const cast = await populate(server);
  const visitor = await visit('/', { as: cast.me });
  const { page } = visitor;
  const found: string[] = [];
  const check = async (name: string, axe: AxeBuilder): Promise<void> => {
    const { violations } = await axe.setLegacyMode().analyze();
    found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${name}: ${id} at ${target}`)));
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push(`${name}: too wide`);
  };
  await tour(server, cast, visitor, async (name) => {
    await Promise.all([page.setViewportSize(PHONE.viewport), page.emulateMedia({ colorScheme: 'dark' })]);
    await check(`${name}, dark phone`, new AxeBuilder({ page }).options({ resultTypes: ['violations'] }));
    await Promise.all([page.setViewportSize(DESKTOP.viewport), page.emulateMedia({ colorScheme: 'light' })]);
    await check(`${name}, light desktop`, new AxeBuilder({ page }).options({ resultTypes: ['violations'] }));
  });
  expect(found).toEqual([]);
}, 180_000);
