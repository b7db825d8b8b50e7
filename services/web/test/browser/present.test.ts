// Every screen shows the server's present state, also when that changes behind it.
import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { playOut } from './play-out.ts';
import { type Member, startRelay } from './server.ts';
import { seatBoth, server, visit } from './stage.ts';

const challenge = (from: Member, to: Member) =>
  server.call('/api/chess/challenges', { time_control: '5+3', opponent: to.name }, from.token);

const resign = (id: string, player: Member) => server.call(`/api/chess/games/${id}/resign`, {}, player.token);

test('the lobby follows a game that this tab has not opened to its end, and drops a banned player’s challenge', async () => {
  const { id, white, black } = await server.pair();
  await server.move(id, white, 1, 'e2e4');
  await challenge(black, white);
  const player = await visit('/', { as: white });
  await player.sees('Their turn');
  await server.move(id, black, 2, 'e7e5');
  await player.sees('Your turn');
  await resign(id, black);
  await player.control('Resume').waitFor({ state: 'detached' });
  await player.sees('challenges you');
  await server.call(`/admin/members/${black.name}/ban`, {});
  // A return to the tab spares the wait for the next reading.
  await player.page.evaluate(() => dispatchEvent(new Event('focus')));
  await player.control('Accept').waitFor({ state: 'detached' });
});

test('a friend request is told and accepted on the profile, and a block, once confirmed, ends a challenge', async () => {
  const [me, other] = await server.players({}, {});
  await challenge(other, me);
  const player = await visit('/', { as: me });
  await player.sees('challenges you');
  // The page asks for this once its socket is open.
  await player.page.waitForFunction(() => performance.getEntriesByName(`${origin}/api/chess/queue/status`).length);
  await server.call(`/api/me/friends/${me.name}`, undefined, other.token, 'PUT');
  await player.sees(`${other.name} wants to be your friend.`);
  await player.press('Answer', 'Accept friend request');
  await player.control('Remove friend').waitFor();
  await player.press('Block');
  await player.sees(`Block ${other.name}?`);
  expect((await server.call<Api['BlockList']>('/api/me/blocks', undefined, me.token)).blocked).toEqual([]);
  await player.press('Block');
  await player.control('Unblock').waitFor();
  await player.press('Play');
  await player.sees('Quick pairing');
  expect(await player.page.getByText('challenges you').count()).toBe(0);
});

test('a profile catches up when its tab returns, and when a lost connection does', async () => {
  const relay = await startRelay(server.url);
  onTestFinished(relay.close);
  const [me, first, second] = await server.players({}, {}, {});
  const beat = async (rival: Member) => {
    const id = await server.challenge(me, rival, { time_control: '5+3' });
    await playOut(server, id, [me, rival], 'e4 e5');
    await resign(id, rival);
    await expect.poll(async () => (await server.history(me.name))[0]?.game_id).toBe(id);
  };
  // Another player, whom the server tells nothing of these games.
  const [onlooker] = await server.players({});
  const visitor = await visit(`${relay.url}/player/${me.name}`, { as: onlooker });
  await visitor.sees('No finished games');
  await beat(first);
  await visitor.page.evaluate(() => dispatchEvent(new Event('focus')));
  await visitor.sees(`Won vs ${first.name}`);

  const retried = visitor.page.waitForEvent('websocket');
  relay.cut();
  await retried;
  await beat(second);
  relay.mend();
  await visitor.sees(`Won vs ${second.name}`);
});

test('a search whose reply was lost is shown, says why it finds no one, and is not shown without a server', async () => {
  const relay = await startRelay(server.url);
  onTestFinished(relay.close);
  const [me] = await server.players({});
  const player = await visit(relay.url, { as: me });
  await player.page.route('**/api/chess/queue', (route) => route.fetch().then(() => route.abort()));
  await player.page.route('**/api/chess/queue/status', async (route) => {
    const response = await route.fetch().catch(() => undefined);
    if (!response?.ok()) return response ? route.fulfill({ response }) : route.abort();
    await route.fulfill({ json: { ...(await response.json()), waited_ms: 60_000, rating_window: 400 } });
  });
  await player.press('Rated', '15+10 Rapid');
  await player.sees('A rated game needs an opponent within 400 points');
  await player.page.unrouteAll({ behavior: 'ignoreErrors' });
  relay.close();
  await player.sees('Online games need the server.');
  expect(await player.page.getByText('Looking for an opponent').count()).toBe(0);
});

test('two rated wins at once each show the rating that they left, and the score, also in another tab', async () => {
  const [me, rival] = await server.players({}, {});
  const start = () => server.challenge(me, rival, { time_control: '5+3', mode: 'rated' });
  const ids = [await start(), await start()] as const;
  for (const id of ids) await playOut(server, id, [me, rival], 'e4 e5');
  const player = await visit(`/game/${ids[1]}`, { as: me });
  await player.sees('ms lag');
  await resign(ids[0], rival);
  await expect.poll(async () => (await server.game(ids[0], me)).white.rating_change).toBeGreaterThan(0);
  await resign(ids[1], rival);
  await player.sees('Your rating');
  const { rating, provisional } = (await server.call<Api['Profile']>(`/api/players/${me.name}`)).ratings.blitz;
  const card = new RegExp(`^Your rating: ${rating}${provisional ? '\\?' : ''} \\+\\d+$`);
  await player.sees(card);
  const other = await player.openTab(player.page.url());
  await other.sees('ms lag');
  await other.sees(card);
  await Promise.all([player, other].map((tab) => tab.sees('Score 2 – 0')));
});

test('a player’s own PGN of a delayed game has its moves, and the organiser’s abort is called that', async () => {
  const { id, white, black } = await server.pair({ broadcast_delay_s: 600 });
  await playOut(server, id, [white, black], 'e4 e5');
  const player = await visit(`/game/${id}`, { as: white });
  const download = player.page.waitForEvent('download');
  await player.press('Info', 'Download PGN');
  expect(await readFile(await (await download).path(), 'utf8')).toMatch(/1\. e4 .* e5/s);
  await server.call(`/admin/games/${id}/end`, { result: 'aborted' });
  await player.sees('Game aborted');
  await player.sees('Called off by the organiser');
});

test('the embed shows a result, and TV stays on one while the next game goes on', async () => {
  const rated = (rating: number) => server.pair({}, [{ rating }, { rating }]);
  const [first, second] = [await rated(3000), await rated(2900)];
  for (const { id, white, black } of [first, second]) await playOut(server, id, [white, black], 'e4 e5');
  const embed = await visit(`/embed/${first.id}`);
  const tv = await embed.openTab('/nowhere');
  const nextCame = tv.page
    .waitForEvent('websocket')
    .then((socket) => socket.waitForEvent('framereceived', ({ payload }) => payload.includes(second.id)));
  await tv.page.goto('/tv');
  await tv.sees(first.white.name);
  await resign(first.id, first.black);
  await nextCame;
  await server.move(second.id, second.white, 3, 'g1f3');
  await tv.sees('White wins');
  await embed.sees('Black resigned');
  await tv.sees(second.white.name);
  await tv.seesPlies(3);
});

test('a rematch can be declined, goes with its maker, waits for another game’s end, and is played once', async () => {
  const { game, white, black } = await seatBoth();
  await white.press('Abort');
  await white.sees('Abort this game?');
  await white.press('Abort', 'Rematch');
  await black.press('Decline');
  await white.sees('There will be no rematch for now.');

  await white.press('Rematch');
  await black.sees('Your opponent wants a rematch.');
  await white.press('Leaders');
  await black.control('Accept').waitFor({ state: 'detached' });

  const [third] = await server.players({});
  const other = await server.challenge(game.black, third, { time_control: '5+3' });
  await black.sees(third.name);
  await Promise.all([white.page.goBack(), black.page.goBack()]);
  await white.press('Rematch');
  await black.press('Accept');
  await black.sees('Another game is still running.');
  await server.call(`/admin/games/${other}/end`, { result: 'aborted' });

  await white.press('Rematch');
  await black.press('Accept');
  await black.sees('Your first move');
  const rematch = black.page.url();
  await black.page.goBack();
  await black.press('Rematch', 'Go to the rematch');
  expect(black.page.url()).toBe(rematch);
});

test('a rematch offer ends when its maker closes the tab', async () => {
  const { white, black } = await seatBoth();
  await white.press('Abort');
  await white.sees('Abort this game?');
  await white.press('Abort', 'Rematch');
  await black.control('Accept').waitFor();
  await white.page.close();
  await expect.poll(() => black.control('Accept').count()).toBe(0);
});
