// Play without a mouse or without sight: where the focus goes, and what is said.
import { expect, test } from 'vitest';
import { server, visit } from './stage.ts';
import type { Visitor } from './visitor.ts';

const heardLast = async ({ page }: Visitor) => (await page.locator('#announcer p').allTextContents()).slice(-2);

test('the keyboard never loses its place, and the mouse may take over at any time', async () => {
  const player = await visit('/local', { stored: { settings: { confirmMoves: true } } });
  const { page } = player;
  const focusIsOn = (selector: string) => page.locator(`${selector}:focus`).waitFor();
  await player.control('New game').press('Enter');
  await player.control('Start').press('Enter');
  await focusIsOn('.squares');
  await player.drag('e2e4');
  await player.hears('Play e4?');
  await player.control('Confirm').press('Enter');
  await focusIsOn('.squares');

  await page.keyboard.type('mf5');
  expect(await page.locator('.move-field input:focus').inputValue()).toBe('f5');
  await page.keyboard.press('Escape');
  await focusIsOn('.squares');
  await player.control('Previous move').press('Enter');
  await focusIsOn('[aria-disabled=true]');

  for (const move of ['e5', 'Bc4', 'a6', 'Qh5', 'a5', 'Qxf7']) await player.type(move);
  await player.sees('White wins');
  expect(await heardLast(player)).toEqual(['White: queen takes f7, checkmate', 'White wins. Checkmate.']);

  await page.goto('/computer');
  await player.control('Start').press('Enter');
  await focusIsOn('.squares');
});

test('online, a premove can be typed, and the mating move is spoken before the result', async () => {
  const game = await server.pair();
  const player = await visit(`/game/${game.id}`, { as: game.white, stored: { settings: { typedMoves: true } } });
  const reply = async (number: number, uci: string) => {
    await expect.poll(async () => (await server.game(game.id, game.black)).move_count).toBe(number - 1);
    await server.move(game.id, game.black, number, uci);
  };
  await player.sees('ms lag');
  await player.type('f3');
  await player.type('Qh5');
  await player.sees('“Qh5” is not one possible premove.');
  await player.type('g4');
  await player.hears('Premove g2–g4');
  await reply(2, 'e7e5');
  await reply(4, 'd8h4');
  await player.sees('You lost');
  await expect.poll(() => heardLast(player)).toEqual(['Black: queen h4, checkmate', 'You lost. Checkmate.']);
});
