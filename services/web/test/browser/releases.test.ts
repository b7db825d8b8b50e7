// What each release left in a browser's storage still opens.
import { expect, test } from 'vitest';
import { visit } from './stage.ts';
import storedBy010 from './stored-by-0.1.0.json' with { type: 'json' };
import storedBy020 from './stored-by-0.2.0.json' with { type: 'json' };
import type { Visitor } from './visitor.ts';

const engineOff = { 'analysis-engine': { isOn: false } };

const shelf = ({ page }: Visitor) => page.locator('.shelf b').allTextContents();

test('what 0.1.0 stored opens whole, and nothing that is analysed later replaces it', async () => {
  const player = await visit('/analysis', { stored: { ...storedBy010, ...engineOff } });
  expect(await player.exported()).toBe(storedBy010.analysis.pgn.replace('2... d5', 'd5'));
  expect(await player.page.locator('html').getAttribute('data-theme')).toBe('dark');
  await player.page.goto('/computer');
  await player.sees('Level 1 bot');
  expect(await player.moves()).toEqual(['d4', 'Nh6']);
  await player.page.goto('/local');
  await player.sees('Black resigned');
  expect([await player.moves(), await player.clock('Black')]).toEqual([['e4', 'e5', 'Nf3'], '10:04']);

  await player.press('Analyse');
  await player.sees('Accuracy');
  await player.page.goBack();
  await player.sees('Black resigned');
  await player.press('Analyse', 'Saved');
  expect(await shelf(player)).toEqual(['2 moves', 'Réti – Tartakower']);
  await player.press(/^Réti/);
  await player.sees('Vienna.');
});

test('what 0.2.0 stored opens whole, and its puzzle attempt is handed in from the lobby', async () => {
  const player = await visit('/', { stored: { ...storedBy020, ...engineOff } });
  const { page } = player;
  await page.waitForFunction(() => JSON.parse(localStorage['flagfall.puzzles']).record.attempts === 1);
  await player.press('Einstellungen');
  const looks = await page.evaluate(() => ({ ...document.documentElement.dataset }));
  expect(looks).toMatchObject({ theme: 'dark', board: 'slate', pieces: 'pebble' });
  await page.getByLabel('Sprache').selectOption('en');
  await player.sees('Coordinates');

  await page.goto('/local');
  await player.control('black pawn, 1 in the pocket').waitFor();
  expect(await player.moves()).toEqual(['e4', 'd5', 'exd5', 'Qxd5', '@e4']);
  await page.goto('/computer');
  await player.sees('Casual bot');
  expect(await player.moves()).toEqual(['e4', 'b5']);
  await expect.poll(() => player.pieces()).toContain('c1 white king');
  await page.goto('/analysis');
  await player.sees('Ke2');
  expect(await player.exported()).toContain('[Variant "King of the Hill"]');
  await player.press('Saved');
  expect(await shelf(player)).toEqual(['Hill – Dale', 'Réti – Tartakower']);
  await player.press(/^Réti/);
  await player.sees('Vienna.');
});
