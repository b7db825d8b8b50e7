import { expect, test } from 'vitest';
import { SAME_DEVICE } from './server.ts';
import { seatBoth, server, visit } from './stage.ts';
import { alternate, LAN_HOST, PHONE } from './visitor.ts';

test('two guests play a whole game from a link over plain HTTP while a third watches, then swap colours', async () => {
  const white = await visit(server.url.replace('127.0.0.1', LAN_HOST));
  await white.press(/Play a friend/, 'White', 'Create a link');
  const link = await white.page.getByLabel('Invitation link', { exact: true }).inputValue();
  const black = await visit(link, PHONE);
  await black.press('Accept and play');
  await white.sees('Your first move');
  await white.drag('e2e4');
  await black.seesPlies(1);
  await alternate([white, black], 'e7e5', 1);
  const spectator = await visit(link);
  await spectator.seesPlies(2);
  await alternate([white, black], 'f1c4 b8c6 d1h5 g8f6 h5f7', 2);
  await Promise.all([white.sees('You won'), black.sees('You lost'), spectator.sees('White wins')]);
  expect(await spectator.moves()).toEqual(['e4', 'e5', 'Bc4', 'Nc6', 'Qh5', 'Nf6', 'Qxf7#']);
  expect(await white.page.evaluate(() => isSecureContext)).toBe(false);
  expect(await spectator.control('Chat').count()).toBe(0);
  await black.press('Rematch');
  await white.press('Accept');
  await black.sees('Your first move');
  await white.sees('Score 1 – 0');
  expect(white.page.url()).not.toBe(link);
  await expect.poll(() => black.page.title()).toMatch(/^Your turn/);
});

test('a game is played by keyboard alone, and each move is announced once without moving the focus', async () => {
  const game = await server.pair();
  const { page } = await visit(`/game/${game.id}`, { as: game.black });
  const keys = async (names: string) => {
    for (const name of names.split(' ')) await page.keyboard.press(name);
  };
  const heard = () => page.locator('#announcer p').allTextContents();
  const focused = (selector: string) => page.evaluate((wanted) => document.activeElement?.matches(wanted), selector);
  await page.getByText('ms lag').waitFor();
  await server.move(game.id, game.white, 1, 'f2f3');
  await expect.poll(heard).toContain('White: f3');

  while (!(await focused('[role=application]'))) await keys('Tab');
  await keys('Enter ArrowUp ArrowUp Space');
  await expect.poll(async () => (await server.game(game.id, game.white)).moves).toEqual(['f2f3', 'e7e5']);
  const cursor = await page.getByRole('application').getAttribute('aria-activedescendant');
  expect(await page.locator(`[id="${cursor}"]`).getAttribute('aria-label')).toBe('e5, black pawn');

  await keys('m');
  await expect.poll(() => focused('.move-field input')).toBe(true);
  await server.move(game.id, game.white, 3, 'g2g4');
  await expect.poll(heard).toContain('White: g4');
  expect(await focused('.move-field input')).toBe(true);
  await keys('q h 4 Enter');
  await expect.poll(heard).toContain('You won. Checkmate.');
  expect((await heard()).filter((text) => text === 'White: g4')).toHaveLength(1);
});

test('premoves, a takeback, chat and a draw', async () => {
  const { game, white, black } = await seatBoth();
  await alternate([white, black], 'e2e4');
  await white.clickMove('e4d5');
  await white.sees('Premove e4–d5');
  await black.play('d7d5');
  await black.seesPlies(3);
  expect(await black.moves()).toEqual(['e4', 'd5', 'exd5']);

  await white.clickMove('g1f3');
  await white.sees('Premove g1–f3');
  await black.press('Takeback');
  await white.sees('Take back d5 and your exd5?');
  await white.press('Accept');
  await expect.poll(() => black.moves()).toEqual(['e4']);
  // The premove would be legal after this reply, but the takeback has cleared it for good.
  await alternate([white, black], 'e7e5', 1);
  await white.sees('Your turn');

  const line = '<img src=x onerror=alert(1)> gg 🙂';
  const box = white.page.getByLabel('Message');
  await white.press('Chat');
  await box.fill('x'.repeat(501));
  await box.press('Enter');
  await white.sees('at most 500 characters');
  await box.fill(line);
  await box.press('Enter');
  await black.press('Chat new');
  await black.sees(line);
  await expect.poll(() => box.inputValue()).toBe('');

  await white.press('Draw', 'Offer a draw');
  await black.hears('Your opponent offers a draw.');
  await black.press('Accept');
  await white.sees('Agreed by both players');
  expect((await server.game(game.id, game.white)).moves).toEqual(['e2e4', 'e7e5']);
  await black.page.reload();
  await black.press(/^Chat/);
  await black.sees(line);
});

test('a premoved promotion keeps its chooser while the opponent moves', async () => {
  const [white, black] = await server.players({}, {});
  const id = await server.challenge(black, white, {
    color: 'black',
    time_control: null,
    fen: '7k/P7/8/8/8/8/7P/K7 b - - 0 1',
  });
  const player = await visit(`/game/${id}`, { as: white, ...SAME_DEVICE });
  await player.sees('Black to move');
  await player.clickMove('a7a8');
  await player.control('rook').waitFor();
  await server.move(id, black, 1, 'h8h7');
  await player.seesPlies(1);
  await player.press('rook');
  await expect.poll(async () => (await server.game(id, black)).moves).toEqual(['h8h7', 'a7a8r']);
});

test('a premoved promotion loses its chooser when the reply makes it illegal', async () => {
  const [white, black] = await server.players({}, {});
  const terms = { color: 'black', time_control: null, fen: '6rk/P7/8/8/8/8/7P/K7 b - - 0 1' };
  const id = await server.challenge(black, white, terms);
  const player = await visit(`/game/${id}`, { as: white, ...SAME_DEVICE });
  await player.sees('Black to move');
  await player.clickMove('a7a8');
  await player.control('rook').waitFor();
  await server.move(id, black, 1, 'g8a8');
  await player.control('rook').waitFor({ state: 'hidden' });
  await player.play('h2h3');
  await expect.poll(async () => (await server.game(id, black)).moves).toEqual(['g8a8', 'h2h3']);
});

test('a refused offer is told, and a game that is taken back to its start is resigned rather than aborted', async () => {
  const { white, black } = await seatBoth();
  await alternate([white, black], 'e2e4 e7e5');
  await white.press('Draw', 'Offer a draw');
  await black.press('Decline');
  await white.sees('declined the draw');
  expect(await white.control('Draw').isDisabled()).toBe(true);
  await white.press('Takeback');
  await black.press('Decline');
  await white.sees('declined the takeback');
  await white.press('Takeback');
  await black.press('Accept');
  await expect.poll(() => white.moves()).toEqual([]);
  await white.press('Resign', 'Resign');
  await black.sees('You won');
});

test('a second device watches until it takes the seat, the first is told, and a leaver loses', async () => {
  const { game, white, black } = await seatBoth({ time_control: '2+1' });
  await alternate([white, black], 'e2e4 e7e5');
  const phone = await visit(`/game/${game.id}`, { as: game.white, ...PHONE });
  await phone.press('Play here');
  await white.sees('You moved this game to another device.');
  await white.clickMove('d2d4');
  await phone.sees('Your turn');
  await phone.tap('g1f3');
  await white.seesPlies(3);
  expect(await white.moves()).toEqual(['e4', 'e5', 'Nf3']);

  // A phone's chat is below the fold, so a button beside the opponent's clock leads to it.
  await black.press('Chat');
  await black.page.getByLabel('Message').fill('Good luck');
  await black.press('Send');
  await phone.press('Read the new message');
  await phone.control('Read the new message').waitFor({ state: 'detached' });

  await black.page.close();
  await phone.sees('Your opponent has left.');
  await phone.press('Claim the game');
  await phone.sees('Black left');
});

test('the engine stays off for a player whose game is running', async () => {
  const game = await server.pair();
  const player = await visit(`/analysis?game=${game.id}`, { as: game.white });
  await player.sees('You can analyse your game once it is over.');
  await player.press('Open an empty board');
  await player.sees('No engine while your online game is running.');
  expect(player.page.workers()).toEqual([]);
  await player.press('Your game');
  await player.sees('ms lag');
});
