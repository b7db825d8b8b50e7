// Work at the analysis board and in the editor is never lost.
import { expect, test } from 'vitest';
import { visit } from './stage.ts';
import type { Visitor } from './visitor.ts';

const engineOff = { 'analysis-engine': { isOn: false } };

const shelf = ({ page }: Visitor) => page.locator('.shelf b').allTextContents();

test('an import keeps every mark, and a review neither changes them nor outlives its line', async () => {
  const player = await visit('/analysis', { stored: engineOff });
  const { page } = player;
  const movetext =
    '1. e4 { [%eval 0.31] } e5 2. { Develop. } Bc4 $16 Nc6 3. Qh5 Nf6 $5 { [%cal Rh5f7] [%csl Gf7] } ( 3... a6 ) 4. Qxf7# 1-0';
  const buffer = Buffer.from(`[White "Réti"]\n${movetext.replace('$16', '±')}`, 'latin1');
  await player.press('Import');
  await page.getByLabel('Or a file').setInputFiles({ name: 'old.pgn', mimeType: 'text/plain', buffer });
  await player.sees('not UTF-8');
  await page.getByLabel('The file’s encoding').selectOption('windows-1252');
  await player.press('Load');
  await page.locator('.player', { hasText: 'Réti' }).waitFor();
  await player.sees('Develop.');
  const written = ['e4+0.3', 'e5', 'Bc4±', 'Nc6', 'Qh5', 'Nf6!?', 'Qxf7#'];
  expect(await player.moves()).toEqual(written);
  await player.press('Previous move');
  for (const shape of ['line', 'circle']) await page.locator(`.cg-shapes g ${shape}`).waitFor({ state: 'attached' });

  await player.press('Review', 'Review the game');
  await player.control('Blunders by Black: 1').waitFor();
  await page.reload();
  await player.sees('3… Nf6');
  await player.control('Blunders by Black: 1').waitFor();
  expect(page.workers()).toEqual([]);
  await player.press('Moves');
  expect(await player.moves()).toContain('Nf6!?');
  expect(await page.locator('.better').last().textContent()).toMatch(
    /^Blunder\. The engine prefers 3… (g6|Qe7|Qf6|Nh6)/,
  );
  expect(await player.exported()).toContain(movetext);

  await player.press('3… a6', 'Main line', 'Review');
  await player.sees('1 position of the main line has not been reviewed.');
  await player.press('Finish the review', 'Blunders by Black: 1');
  await player.sees('3… a6');
});

test('two tabs on one analysis build on each other’s moves, and a full list drops none of one’s own work', async () => {
  const saved = (index: number) => ({ pgn: `[Event "E${index}"] 1. d4 *`, side: 'white', savedAtMs: index });
  const full = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`analysis.${index}`, saved(index)]));
  const stored = { ...engineOff, ...full, 'analysis.50': { ...saved(50), isUntouched: true } };
  const older = await visit('/analysis', { stored });
  await older.press('New');
  await older.play('e2e4');
  await older.hears('White: e4');
  const newer = await older.openTab('/analysis');
  await newer.seesPlies(1);
  await newer.play('e7e5');
  await older.seesPlies(2);
  await older.clickMove('c7c5');
  await newer.sees('1… c5');
  expect(await newer.exported()).toContain('1. e4 e5 ( 1... c5 ) *');

  await newer.press('New');
  await newer.play('c2c4');
  await newer.sees('This analysis is not saved');
  await newer.press('Saved');
  const titles = await shelf(newer);
  expect([titles.length, titles.includes('E0'), titles.includes('E50')]).toEqual([100, true, false]);
  await newer.press('Delete E99');
  await newer.page.locator('dialog.question').getByRole('button', { name: 'Delete' }).click();
  await newer.page.locator('.shelf').getByText('c4').waitFor();
});

test('the editor keeps its position across Back and a reload, and writes no impossible castling', async () => {
  const player = await visit('/editor', { stored: engineOff });
  const fen = () => player.page.getByLabel('FEN').inputValue();
  await player.press('Remove pieces');
  await player.page.mouse.click(...(await player.centreOf('h1')));
  const edited = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN1 w Qkq - 0 1';
  await expect.poll(fen).toBe(edited);
  expect(await player.control('White O-O').isDisabled()).toBe(true);
  await player.press('Analyse', 'Book', 'Set up', 'Clear');
  await player.page.goBack();
  expect(await player.control('Book').getAttribute('aria-selected')).toBe('true');
  await player.page.goBack();
  expect(await fen()).toBe(edited);
  await player.page.reload();
  expect(await fen()).toBe(edited);
});

test('after a null move the other side moves again, and the engine sees the threat', async () => {
  const player = await visit('/analysis');
  await player.press('Import');
  await player.fill({ 'PGN or FEN': '1. e4 e5 2. Bc4 Nc6 3. Qh5 --' });
  await player.press('Load');
  await player.sees('4. Qxf7#');
  await player.play('h5f7');
  expect((await player.moves()).slice(-2)).toEqual(['--', 'Qxf7#']);
});
