import { expect, test } from 'vitest';
import { must } from '../must.ts';
import { visit } from './stage.ts';
import { PHONE } from './visitor.ts';

const at = (fen: string) => visit('/local', { stored: { local: { fen, control: null, moves: [], times: [] } } });

test('a pinned piece stays, and castling and en passant move both their pieces', async () => {
  const player = await at('4k3/3p4/8/b3P3/8/2N5/8/4K2R w K - 0 1');
  await player.drag('c3d5');
  await player.play('e1g1', 'd7d5', 'e5d6');
  expect(await player.moves()).toEqual(['O-O', 'd5', 'exd6']);
  await expect
    .poll(() => player.pieces())
    .toEqual([
      'a5 black bishop',
      'c3 white knight',
      'd6 white pawn',
      'e8 black king',
      'f1 white rook',
      'g1 white king',
    ]);
});

test('a promotion waits for its piece, can be cancelled, and may mate', async () => {
  const player = await at('6k1/1P3ppp/8/8/8/8/8/K7 w - - 0 1');
  await player.clickMove('b7b8');
  await player.press('Cancel');
  await expect.poll(() => player.pieces()).toContain('b7 white pawn');
  await player.clickMove('b7b8');
  await player.press('rook');
  await player.sees('White wins');
  await player.press('Dismiss');
  await player.clickMove('h7h6');
  expect(await player.moves()).toEqual(['b8=R#']);
});

test('undo restores everything, even after mate and a reload', async () => {
  const player = await visit('/local');
  await player.press('New game', 'With a clock', 'Start');
  await player.play('e2e4');
  const snapshot = async () => ({
    pieces: await player.pieces(),
    moves: await player.moves(),
    captures: await player.page.locator('.captures').count(),
    status: await player.page.locator('.prompt').textContent(),
    whiteClock: await player.clock('White'),
    running: await player.page.locator('.clock.running').getAttribute('aria-label'),
  });
  await expect.poll(() => player.pieces()).toContain('e4 white pawn');
  const before = await snapshot();
  await player.play('e7e5', 'f1c4', 'b8c6', 'd1h5', 'g8f6', 'h5f7');
  await player.page.reload();
  await player.sees('Checkmate');
  for (let undone = 0; undone < 6; undone++) await player.press('Undo');
  await expect.poll(snapshot).toEqual(before);
});

test('a tap lands on the square under it after the board has shifted', async () => {
  const player = await visit('/local', PHONE);
  await player.tap('e2e4');
  await player.seesPlies(1);
  await player.page.evaluate(() => document.querySelector('header')?.remove());
  await player.tap('e7e5');
  await expect.poll(() => player.moves()).toEqual(['e4', 'e5']);
});

test('a typed capture moves the pawn or the bishop, as its letter case says', async () => {
  const player = await at('4k3/8/8/8/2p5/1P6/8/4KB2 w - - 0 1');
  await player.press('Type moves');
  await player.type('bxc4');
  await expect.poll(() => player.pieces()).toContain('c4 white pawn');
  await player.press('Undo');
  await player.type('Bxc4');
  await expect.poll(() => player.pieces()).toContain('c4 white bishop');
});

test('arrows are drawn by right-drag or the pencil, and Escape clears them', async () => {
  const player = await visit('/local');
  const arrows = player.page.locator('.cg-shapes line');
  await player.drag('e2e4', 'right');
  await player.page.keyboard.press('Escape');
  await expect.poll(() => arrows.count()).toBe(0);
  await player.press('Draw on the board');
  await player.page.mouse.move(...(await player.centreOf('d2')));
  await player.page.mouse.down();
  await player.page.mouse.move(...(await player.centreOf('d4')));
  await expect.poll(() => arrows.count()).toBe(1);
  await player.page.mouse.up();
  expect(await player.moves()).toEqual([]);
});

test('settings persist: each move waits to be confirmed, and pawns become queens unasked', async () => {
  const player = await at('6k1/1P6/8/8/8/8/8/K7 w - - 0 1');
  await player.openSettings('Play');
  await player.press('Confirm each move', 'Always promote to a queen');
  await player.page.reload();
  await player.clickMove('b7b8');
  await player.sees('Play b8=Q+?');
  expect(await player.moves()).toEqual([]);
  await player.press('Confirm');
  await expect.poll(() => player.moves()).toEqual(['b8=Q+']);
});

test('an older tab overwrites neither a newer game nor newer settings', async () => {
  const older = await visit('/local');
  await older.press('New game', 'With a clock', 'Start');
  await older.play('e2e4');
  const newer = await older.openTab('/local');
  await newer.seesPlies(1);
  await newer.play('e7e5');
  await newer.press('Settings', 'Dark');
  await older.sees('This game is open in another tab');
  await older.press('Settings', 'Slate', 'Close', 'Play here');
  await expect.poll(() => older.moves()).toEqual(['e4', 'e5']);
  await older.play('g1f3');
  await newer.page.reload();
  await expect.poll(() => newer.moves()).toEqual(['e4', 'e5', 'Nf3']);
  const look = await newer.page.locator('html').evaluate(({ dataset }) => [dataset.theme, dataset.board]);
  expect(look).toEqual(['dark', 'slate']);
});

test('either side may resign, the game exports with its date and end, and a phone shows the last moves', async () => {
  const player = await visit('/local', PHONE);
  await player.play('e2e4', 'e7e5');
  const recent = player.page.locator('.recent button');
  expect(await recent.allTextContents()).toEqual(['1. e4', 'e5']);
  const { y, height } = must(await recent.last().boundingBox());
  expect(y + height).toBeLessThan(PHONE.viewport.height);
  await player.press('Resign', 'Black resigns');
  await player.sees('White wins');
  expect(await player.exported()).toMatch(/\[Date "\d{4}\.\d\d\.\d\d"\].*\[Termination "Normal"\]\s+1\. e4 e5 1-0/s);
  await recent.first().tap();
  await expect.poll(() => player.pieces()).toContain('e7 black pawn');
});
