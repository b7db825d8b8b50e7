// What becomes of finished games once the analyst has been over them: evidence, and puzzles.
import { expect, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { must } from '../must.ts';
import { ENGINE_GAMES, winRated } from './engine-games.ts';
import { playOut } from './play-out.ts';
import { SAME_DEVICE, WITH_ANALYST } from './server.ts';
import { server, serverFlags, visit } from './stage.ts';
import { PHONE } from './visitor.ts';

serverFlags.push(WITH_ANALYST);

test('a moderator follows a cheat from a report to the evidence, a ban and the victims’ refunds', async () => {
  const beginners = ENGINE_GAMES.map(() => ({ rating: 700 }));
  const [cheat, moderator, ...victims] = await server.players({ name: 'Oracle', rating: 700 }, {}, ...beginners);
  const victim = must(victims[0]);
  await server.appoint(moderator, 'moderator');
  const lookAway = async (id: string): Promise<void> => {
    const player = await visit(`/game/${id}`, { as: cheat, ...SAME_DEVICE });
    await player.sees('ms lag');
    const told = player.page.waitForResponse(/\/focus$/);
    await player.page.evaluate(() => dispatchEvent(new Event('blur')));
    expect((await told).request().postDataJSON()).toEqual({ ply: 1 });
    await player.page.close();
  };
  const ids: string[] = [];
  for (const [index, sans] of ENGINE_GAMES.entries())
    ids.push(await winRated(server, [cheat, must(victims[index])], sans, index === 0 ? lookAway : undefined));
  await server.call(`/api/chess/games/${ids[0]}/report`, { reason: 'cheating', text: 'Never a slip.' }, victim.token);

  const staff = await visit('/console/reports', { as: moderator });
  await staff.press(/Never a slip/, 'Fair-play evidence');
  await staff.sees('Games analysed: 5');
  await staff.sees('Unusually like an engine');
  await staff.sees(/1 in .+ honest players would look like this/);
  await staff.sees('Left the page: 1×');
  await staff.press('Move by move');
  expect(await staff.page.getByRole('img', { name: 'Loss by move' }).locator('.away').count()).toBe(1);

  await staff.press('Ban', 'Ban');
  await staff.sees('Banned');
  const rating = async () => (await server.call<Api['Profile']>(`/api/players/${victim.name}`)).ratings.blitz.rating;
  const robbed = await rating();
  await staff.press('Refund rating', 'Refund rating');
  const refunded = () => staff.page.locator('dialog .entry bdi').allTextContents();
  await expect.poll(async () => (await refunded()).sort()).toEqual(victims.map(({ name }) => name).sort());
  expect(await rating()).toBeGreaterThan(robbed);
  await staff.press('Done', 'Fair play', /Oracle/, 'Close the case', 'Close the case');
  await staff.sees('No case is open.');
});

test('a player solves a puzzle from the game that they have just lost, and then one without a network', async () => {
  const [winner, loser] = await server.players({ name: 'Scholar' }, { name: 'Pupil' });
  const id = await server.challenge(winner, loser, { time_control: '5+3', mode: 'rated' });
  await playOut(server, id, [winner, loser], 'e4 e5 Bc4 Nc6 d3 Bc5 a3 d6 Qh5 Nf6 Qxf7');
  const next = (query: string) => server.call<Api['PuzzleBatch']>(`/api/puzzles/next?${query}`, undefined, loser.token);
  await expect.poll(async () => (await next('mine=true')).puzzles, { interval: 250 }).toHaveLength(1);

  const player = await visit('/puzzles?mine', { as: loser, ...PHONE });
  await player.seesPlies(1);
  expect(await player.control('Mate in 1').count()).toBe(0);
  await player.tap('h5f7');
  await player.hears('Solved');
  await player.control('Mate in 1').waitFor();
  expect(await player.control('Scholar – Pupil').getAttribute('href')).toBe(`/game/${id}`);
  await player.page.locator('.puzzle-facts .gain').waitFor();

  await player.page.waitForFunction(() => JSON.parse(localStorage['flagfall.puzzles']).batch.length > 0);
  await player.page.context().setOffline(true);
  await player.press('Mixed', 'Show the solution');
  await player.sees('Attempts to hand in: 1');
  await player.page.context().setOffline(false);
  await expect
    .poll(async () => (await next('')).record, { interval: 250 })
    .toMatchObject({ attempts: 2, streak: 0, best_streak: 1 });
});
