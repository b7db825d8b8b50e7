// The open lobby, and correspondence.
import { expect, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { playOut } from './play-out.ts';
import { server, visit } from './stage.ts';

test('the lobby shows a pool and a challenge as they come, and a lone searcher takes the nearer', async () => {
  const [strong, poster] = await server.players({ rating: 2200 }, {});
  const [first, second] = await Promise.all([visit('/'), visit('/')]);
  await first.page.getByLabel('Variant').selectOption('Atomic');
  await first.press('3+2 Atomic');
  // This spares the wait for the offers.
  await second.page.route(
    '**/api/chess/queue',
    async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), waited_ms: 5000 } }),
    { times: 1 },
  );
  await second.press('5+0 Blitz');
  const post = (terms: object, token: string) =>
    server.call('/api/chess/challenges', { public: true, ...terms }, token);
  await post({ time_control: '5+0', rating_min: 2000 }, strong.token);
  await post({ time_control: '3d' }, poster.token);
  await second.sees('2 players online');
  await second.sees('Out of range');
  await second.sees('3 days per move');
  const offers = second.page.locator('.offers');
  await offers.getByText('Atomic · 3+2 Blitz').waitFor();
  await offers.getByRole('button', { name: 'Join' }).click();
  await Promise.all([first, second].map((player) => player.sees(/first move: \d+ s/)));
  const game = await server.game(first.page.url().replace(/.*\//, ''));
  expect(game).toMatchObject({ variant: 'atomic', free_first_move: true, clock: { running: null } });
  expect([second.page.url(), await second.clock('White')]).toEqual([first.page.url(), '3:00']);
});

test('a correspondence player goes through their games, with a conditional move and a note', async () => {
  const [me, rival] = await server.players({}, {});
  const start = (time_control: string) => server.challenge(me, rival, { time_control });
  const [slow, urgent] = [await start('7d'), await start('2d')];
  await playOut(server, slow, [me, rival], 'd4 d5');
  const player = await visit('/', { as: me });
  await player.sees('2 games');
  await player.page.getByRole('link', { name: /^vs / }).first().click();
  await player.sees('ms lag');
  expect([await player.clock('White'), await player.clock('Black')]).toEqual(['1 day 23 hr', '2 days']);
  await player.play('e2e4');
  await player.press('Notes');
  await player.page.getByLabel('Your private note').fill('Aim at <b>f7');
  await player.sees(/^Saved$/);

  await player.press('Conditional moves');
  const plan = async (theirs: string, reply: string, text: string) => {
    await player.clickMove(theirs);
    await player.sees('Now play your reply');
    await player.clickMove(reply);
    await player.page.locator('.draft', { hasText: text }).waitFor();
  };
  await player.sees('None yet.');
  await plan('e7e5', 'g1f3', '1… e5 2. Nf3');
  await player.press('Save');
  await player.control(/^Remove 1…\se5/).waitFor();
  await plan('c7c5', 'c2c3', '1… c5 2. c3');
  await server.move(urgent, rival, 2, 'e7e5');
  await player.sees('was not saved');
  await player.press('Moves');
  await expect.poll(() => player.moves()).toEqual(['e4', 'e5', 'Nf3']);
  const note = await server.call<Api['Note']>(`/api/chess/games/${urgent}/note`, undefined, me.token);
  expect(note.text).toBe('Aim at <b>f7');

  await player.press('Next game (1)');
  await player.sees('7 days per move');
  expect(player.page.url()).toContain(slow);
  expect(await player.control('Your game').count()).toBe(0);
});
