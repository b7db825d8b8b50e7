import { expect, test } from 'vitest';
import { must } from '../must.ts';
import { startUpdatable } from './proxies.ts';
import { Server } from './server.ts';
import { server, visit } from './stage.ts';
import type { Visitor } from './visitor.ts';

/** Two rooks against a bare king in the corner: mate in two, whatever the bot does. */
const WON = '7k/8/8/8/8/8/R7/1R2K3 w - - 0 1';
/** 3…Nf6 allows mate in one. */
const BLUNDERED = '1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0';

const fourCores = () => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 4 });
const workerScripts = ({ page }: Visitor) =>
  page.workers().map((worker) => worker.url().match(/stockfish-19-[\w-]+/)?.[0]);

async function hintOf(player: Visitor): Promise<string> {
  await player.press('Hint');
  return must(await player.page.locator('.prompt p', { hasText: 'Hint: ' }).textContent()).slice('Hint: '.length);
}

async function beatTheComputer(player: Visitor): Promise<void> {
  await player.page.goto(`/computer?fen=${WON}`);
  await player.press('Instant', 'Start');
  await player.play('e1e2');
  await player.seesPlies(2);
  await player.press('Take back');
  await expect.poll(() => player.moves()).toEqual([]);

  const hint = await hintOf(player);
  expect(hint).toMatch(/^R[ab]7$/);
  expect(await player.page.locator('.cg-shapes line').count()).toBe(1);
  expect(await player.page.locator('.gauge').textContent()).toBe('+M2');
  await player.type(hint);
  await player.seesPlies(2);
  await player.type(await hintOf(player));
  await player.sees('You won');
  await expect.poll(() => player.page.workers()).toEqual([]);
}

async function findTheBlunder(player: Visitor): Promise<void> {
  await player.press('Import');
  await player.page.getByLabel('PGN or FEN').fill(BLUNDERED);
  await player.press('Load', 'Review', 'Review the game', 'Blunders by Black: 1');
  expect(await player.page.locator('.remark').textContent()).toMatch(
    /^3… Nf6 \+M1 Blunder\. Better was (g6|Qe7|Qf6)\.$/,
  );
  await player.control('Blunders by White: 0').waitFor();
}

const stored = { settings: { typedMoves: true } };

test('the computer is beaten with a hint and a take-back, and one click reviews the game', async () => {
  const player = await visit('/', { stored });
  await beatTheComputer(player);
  await player.press('Analyse');
  await player.sees('Accuracy');
  await findTheBlunder(player);
});

test('after one visit to the lobby, all of that works with the network off, on two threads', async () => {
  const doomed = await Server.start();
  const player = await visit(doomed.url, { stored, serviceWorkers: 'allow', prepare: fourCores });
  try {
    await player.openSettings('Offline');
    await expect.poll(() => player.page.getByText('Ready offline').count()).toBe(2);
  } finally {
    await doomed.stop();
  }
  // Without this, the browser's own cache could stand in for the service worker's.
  await (await player.page.context().newCDPSession(player.page)).send('Network.clearBrowserCache');
  await player.page.context().setOffline(true);

  await beatTheComputer(player);
  await player.page.goto('/analysis');
  await findTheBlunder(player);
  expect(new Set(workerScripts(player))).toEqual(new Set(['stockfish-19-lite']));
  await player.page.goto('/local');
  await player.play('e2e4');
  await player.sees("King's Pawn");

  await player.page.evaluate(() => caches.delete('engine'));
  await player.openSettings('Offline');
  await player.sees('The browser removed it');
});

test('an update waits while a game is open, and is taken once the app’s windows have closed', async () => {
  const site = await startUpdatable(server.url);
  const player = await visit(`${site.url}/local`, { serviceWorkers: 'allow' });
  const isUpdated = ({ page }: Visitor) => page.evaluate(() => !!document.querySelector('meta[name=next]'));
  await player.page.waitForFunction(() => navigator.serviceWorker.controller);
  await player.play('e2e4');

  site.deploy();
  const arriving = player.page.context().waitForEvent('serviceworker');
  // A browser looks for an update by itself too, some seconds after each visit.
  await player.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const next = await arriving;
  await player.openSettings('Offline');
  await player.sees('An update is ready.');
  await player.page.reload();
  await player.seesPlies(1);
  expect(await isUpdated(player)).toBe(false);

  await player.page.close();
  await expect.poll(() => next.evaluate('serviceWorker.state')).toBe('activated');
  const reopened = await player.openTab('/local');
  await reopened.seesPlies(1);
  expect(await isUpdated(reopened)).toBe(true);
});

test('a device that saves data stores no engine unasked, and is told why there is none offline', async () => {
  const doomed = await Server.start();
  const prepare = () => Object.defineProperty(navigator, 'connection', { value: { saveData: true } });
  const player = await visit(doomed.url, { serviceWorkers: 'allow', prepare });
  try {
    await player.openSettings('Offline');
    await player.sees('Ready offline');
    await player.page.evaluate(() => new Promise((idle) => requestIdleCallback(idle)));
    await player.sees('Not downloaded yet');
  } finally {
    await doomed.stop();
  }
  await player.page.goto('/computer');
  await player.sees('The engine is not stored on this device');
});

test('an engine that fails to load offers Retry, and falls back to one thread', async () => {
  const player = await visit('/', { prepare: fourCores });
  await player.page.route(/stockfish-19-lite.*js/, (route) =>
    route.fulfill({ contentType: 'text/javascript', body: 'throw 0' }),
  );
  await player.press(/Play the computer/);
  await player.sees('The engine could not run');
  await player.page.route(/lite-single/, (route) => route.continue());
  await player.press('Retry');
  await player.control('Start').waitFor();
  await expect.poll(() => workerScripts(player)).toEqual(['stockfish-19-lite-single']);
  await player.press('Play');
  await expect.poll(() => player.page.workers()).toEqual([]);
});

test('as Black, a premove is played at once, White’s first move stays, and the game survives a reload', async () => {
  const player = await visit('/computer');
  await player.press('Black', 'Start');
  await player.clickMove('g8f6');
  await player.seesPlies(2);
  const [first, premoved] = await player.moves();
  expect(premoved).toBe('Nf6');
  await player.press('Take back');
  await player.page.reload();
  await player.sees('Your turn');
  expect(await player.moves()).toEqual([first]);
});

test('the analysis board keeps variations, names a bad move, and takes a position from the editor', async () => {
  const player = await visit('/analysis');
  await player.play('e2e4', 'e7e5');
  await player.page.keyboard.press('ArrowLeft');
  await player.press('Book', /^c5 Sicilian Defense/, 'Moves');
  await player.page.reload();
  expect(await player.exported()).toContain('1. e4 e5 ( 1... c5 ) *');
  await player.press('Import');
  await player.page.getByLabel('PGN or FEN').fill('1. d4 d5 1-0\n\n1. e4 e5 2. Ke3');
  await player.press('Load');
  await player.page.getByLabel('Which of these 2 games?').selectOption('1');
  await player.press('Load');
  await player.sees('Move 2. Ke3 is not one legal move');

  await player.press('Close', 'Set up', 'Clear');
  for (const [piece, square] of Object.entries({ 'white king': 'g6', 'black king': 'g8' })) {
    await player.press(piece);
    await player.page.mouse.click(...(await player.centreOf(square)));
    await player.control(`${square}, ${piece}`).waitFor();
  }
  await player.control('white rook').hover();
  await player.page.mouse.down();
  await player.page.mouse.move(...(await player.centreOf('a1')), { steps: 2 });
  await player.page.mouse.up();
  await player.control('a1, white rook').waitFor();
  await player.press('Analyse');
  await player.control('+M1 1. Ra8#').waitFor();
});
