import { expect, test } from 'vitest';
import { LANGUAGES } from '../../client/language/languages.ts';
import { server, visit } from './stage.ts';
import { LAN_HOST, PHONE, type Visitor } from './visitor.ts';

const fetched = ({ page }: Visitor) =>
  page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .map((entry) => entry as PerformanceResourceTiming)
      .filter(({ name }) => /\.(js|css)$/.test(name))
      .map(({ name, encodedBodySize }) => ({ name, bytes: encodedBodySize })),
  );

test('the page speaks the browser’s language, until the player chooses another', async () => {
  const [me] = await server.players({});
  const visitor = await visit(`/player/${me.name}`, { locale: 'de-AT' });
  await visitor.sees('0 Partien');
  await visitor.press('Einstellungen');
  await visitor.sees('KI-Modell');
  await visitor.page.getByLabel('Sprache').selectOption('Русский');
  await visitor.sees('0 партий');
  await visitor.page.goto('/');
  await expect.poll(() => visitor.page.title()).toBe('Играть в шахматы · flagfall');
  expect(await visitor.page.locator('html').getAttribute('lang')).toBe('ru');
  // A screen that is fetched later brings its own words.
  await visitor.page.locator('a[href="/local"]').click();
  await visitor.control('Новая партия').waitFor();
});

test('an Arabic game runs right to left around an unmirrored board, and fetches under 100 KB', async () => {
  const { id, white, black } = await server.pair();
  // There the browser takes gzip, which is larger than Brotli.
  const overLan = server.url.replace('127.0.0.1', LAN_HOST);
  const player = await visit(`${overLan}/game/${id}`, { as: white, locale: 'ar-EG' });
  await player.sees(/نقلتك الأولى: بقي \d+/);
  const files = await fetched(player);
  expect(Object.keys(LANGUAGES).filter((code) => files.some(({ name }) => name.includes(`/${code}-`)))).toEqual(['ar']);
  expect(files.reduce((sum, file) => sum + file.bytes, 0)).toBeLessThan(100_000);

  const x = async (selector: string) => (await player.page.locator(selector).first().boundingBox())?.x ?? Number.NaN;
  expect(await x('.panel')).toBeLessThan(await x('.board'));
  expect(await x('.squares [aria-label*=a1]')).toBeLessThan(await x('.squares [aria-label*=h1]'));
  await player.page.locator('.squares [aria-label*=e2]').click({ force: true });
  await player.page.locator('.squares [aria-label*=e4]').click({ force: true });
  await expect.poll(async () => (await server.game(id, black)).moves).toEqual(['e2e4']);
  await player.hears('الأبيض');
  await player.page.dispatchEvent('main', 'keydown', { key: 'ب', code: 'KeyF' });
  await expect
    .poll(async () => (await x('.squares [aria-label*=a1]')) > (await x('.squares [aria-label*=h1]')))
    .toBe(true);
});

test('the console brings its own words, which fit a phone, and only staff fetch it', async () => {
  const [admin] = await server.players({});
  await server.appoint(admin, 'admin');
  const visitor = await visit('/leaderboards', { as: admin, locale: 'ru', ...PHONE });
  const { page } = visitor;
  await visitor.control('Консоль').waitFor();
  const stored = await (await fetch(`${server.url}/sw.js`)).text();
  expect([stored, ...(await fetched(visitor)).map(({ name }) => name)].join()).not.toMatch(/console-[\w-]+\.(js|css)/);
  await visitor.press('Консоль');
  await visitor.sees('Импорт участников');
  for (const section of await page.locator('.console > nav a').all()) {
    await section.click();
    await page.locator('.console h1').waitFor();
    await expect.poll(() => page.locator('.waiting').count()).toBe(0);
    expect(await page.locator('main').innerText()).not.toMatch(/\b[a-z]+\.[a-z-]{3,}/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  }
});

test('the fullest header, a staff member’s, clips no word on a small phone in any language', async () => {
  const [admin] = await server.players({});
  await server.appoint(admin, 'admin');
  const visitor = await visit('/leaderboards', { as: admin, ...PHONE, viewport: { width: 360, height: 700 } });
  const { page } = visitor;
  await visitor.control('Console').waitFor();
  await visitor.press('Settings');
  for (const language of Object.keys(LANGUAGES)) {
    await page.locator('dialog select').selectOption(language);
    await page.locator(`html[lang=${language}]`).waitFor();
    const clipped = (labels: Element[]) =>
      labels.filter((label) => label.scrollWidth > label.clientWidth).map((label) => label.textContent);
    expect(await page.locator('header nav span').evaluateAll(clipped)).toEqual([]);
  }
});
