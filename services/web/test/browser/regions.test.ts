import { expect, test } from 'vitest';
import { startRegions } from './regions.ts';
import { seatBoth, server, visit } from './stage.ts';
import { alternate, type Visitor } from './visitor.ts';

const PLAYER = ['/ws/chess'];
const chose = (chosen: string) => ({ region: { chosen } });
const stored = ({ page }: Visitor, key: string) => page.evaluate((name) => localStorage[`flagfall.${name}`], key);

test('a player queues and connects in the nearest region, until they choose another', async () => {
  const { own, near, far, tolerates } = await startRegions(server.url);
  const [as] = await server.players({});
  const player = await visit(own.url, { as, tolerates, stored: chose('gone') });
  await expect.poll(() => [own.socketPaths(), near.socketPaths()]).toEqual([[], PLAYER]);
  await player.press(/^3\+2/);
  await player.sees('Nearby: near');
  await player.press('Cancel');
  await player.openSettings('Play');
  expect(await player.control('Nearest near').isChecked()).toBe(true);
  await player.press(/^far \d+ ms$/);
  await expect.poll(() => [near.socketPaths(), far.socketPaths()]).toEqual([[], PLAYER]);

  await player.page.reload();
  await player.press(/^3\+2/);
  await player.sees('Nearby: far');
  await player.press('Cancel');
  await player.openSettings('Play');
  await player.press('Nearest near');
  await expect.poll(() => [near.socketPaths(), far.socketPaths()]).toEqual([PLAYER, []]);
  await player.page.goto('/tv');
  await expect.poll(() => near.socketPaths()).toContain('/ws/watch/tv');
});

test('a measurement moves no socket until the game is over and left', async () => {
  const { site, own, near, tolerates } = await startRegions(server.url);
  const game = await server.pair();
  // No region is known until the game is under way, and then another tab measures.
  const { listed } = site;
  site.listed = { far: own, near: own };
  const white = await visit(`${own.url}/game/${game.id}`, { as: game.white, tolerates, bypassCSP: true });
  await white.sees('ms lag');
  site.listed = listed;
  const tab = await white.openTab('/');
  await tab.page.waitForFunction(() => JSON.parse(localStorage['flagfall.region'] ?? '{}').measuredAt);
  await tab.page.close();
  await white.play('e2e4');
  await expect.poll(async () => (await server.game(game.id, game.black)).moves).toEqual(['e2e4']);
  await expect.poll(() => [own.socketPaths(), near.socketPaths()]).toEqual([PLAYER, []]);
  await white.press('Abort', 'Abort');
  await white.sees('Game aborted');
  await white.page.locator('.brand').click();
  await expect.poll(() => [own.socketPaths(), near.socketPaths()]).toEqual([[], PLAYER]);
});

test('a game goes on through the page’s origin, and then another region, with its premove', async () => {
  const { own, near, far, tolerates } = await startRegions(server.url);
  const { white, black } = await seatBoth({}, { url: own.url, tolerates, stored: chose('near') });
  await white.page.reload();
  await white.sees('ms lag');
  await expect.poll(() => near.socketPaths()).toEqual(PLAYER);
  await alternate([white, black], 'e2e4');
  await white.clickMove('e4d5');
  await white.sees('Premove e4–d5');
  near.fail();
  await expect.poll(() => own.socketPaths()).toEqual(PLAYER);
  own.fail();
  await expect.poll(() => far.socketPaths()).toEqual(PLAYER);
  await white.sees('ms lag');
  await black.play('d7d5');
  await expect.poll(() => black.moves()).toEqual(['e4', 'd5', 'exd5']);
});

test('a stored page that predates a region does without it, and reaches it after a reload', async () => {
  const { site, own, near, far, tolerates } = await startRegions(server.url);
  const [as] = await server.players({});
  site.listed = {};
  const player = await visit(own.url, { as, tolerates, stored: chose('near'), serviceWorkers: 'allow' });
  await player.page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
  site.listed = { far, near };
  await player.page.reload();
  await expect.poll(() => player.faults.join()).toContain(`${near.url.replace('http', 'ws')}/ws/chess`);
  await expect.poll(() => own.socketPaths()).toEqual(PLAYER);
  const storedPolicy = async () =>
    (await caches.match('/index.html', { ignoreSearch: true }))?.headers.get('content-security-policy');
  await expect.poll(() => player.page.evaluate(storedPolicy)).toContain(near.url);
  await player.page.reload();
  await expect.poll(() => [own.socketPaths(), near.socketPaths()]).toEqual([[], PLAYER]);
});

test.each([
  ['the site, the game and the socket', /^\/(?!api)|^\/api\/(site|chess\/games\/\w+)$/],
  ['the socket', /^\/(?!api)/],
])('a reload returns to the game, as the same player, with only %s', async (_working, serves) => {
  const { own, tolerates } = await startRegions(server.url);
  const { white, black } = await seatBoth({}, { url: own.url, tolerates });
  await alternate([white, black], 'e2e4 e7e5');
  const account = await stored(white, 'account');
  own.serves = serves;
  await white.page.reload();
  await white.sees('ms lag');
  await alternate([white, black], 'g1f3 b8c6', 2);
  expect([await stored(white, 'account'), await stored(white, 'guest')]).toEqual([account, undefined]);
});

test('a site without regions shows none, and fetches nothing for them', async () => {
  const visitor = await visit('/', { stored: chose('near') });
  await visitor.openSettings('Play');
  await visitor.page.getByPlaceholder('local').waitFor();
  expect(await visitor.control(/^Nearest/).count()).toBe(0);
  const fetched = await visitor.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(fetched.filter((name) => /follower|api\/site/.test(name))).toEqual([`${server.url}/api/site`]);
});
