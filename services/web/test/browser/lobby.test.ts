import { expect, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { playOut } from './play-out.ts';
import { server, visit } from './stage.ts';
import { alternate } from './visitor.ts';

test('one click starts a search that widens, and a match opens the board', async () => {
  const first = await visit('/');
  await first.openSettings('Play');
  await first.page.getByRole('textbox', { name: 'Region' }).fill('Fjords');
  // The first steps last a second each, so the page itself notes them.
  const steps = await first.page.evaluateHandle(() => {
    const seen = new Set<string | undefined>();
    const note = () => seen.add(document.querySelector('.search [role=status]')?.textContent);
    new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
    return seen;
  });
  await first.press('Close', '3+0 Blitz', 'Cancel', '3+2 Blitz');
  await first.sees('Worldwide');
  expect(await steps.evaluate((seen) => [...seen])).toContain('Rating ±50Nearby: fjords');
  await first.sees(/Rating ±[24]00/);
  await first.press('Leaders');
  await first.control('Searching').waitFor();
  const second = await visit('/');
  await second.press('3+2 Blitz');
  await Promise.all([first, second].map((player) => player.sees('ms lag')));
  expect(first.page.url()).toBe(second.page.url());
  const fetched = await first.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(fetched.filter((name) => /stockfish/.test(name))).toEqual([]);
});

test('a cancel that comes just after the match still opens the game, in which guests show no rating', async () => {
  const [first, second] = await Promise.all([visit('/'), visit('/')]);
  // Until the cancel has been answered, neither a push nor a poll tells this page of the match.
  await first.page.routeWebSocket(/ws\/chess/, (socket) => {
    socket.connectToServer().onMessage((text) => `${text}`.includes('game.matched') || socket.send(text));
  });
  await first.page.reload();
  let refusal: string | undefined;
  await first.page.route('**/api/chess/queue/*', async (route) => {
    if (refusal) return route.continue();
    if (route.request().method() !== 'DELETE') return route.abort();
    await second.press('2+1 Bullet');
    await second.sees('ms lag');
    const response = await route.fetch();
    refusal = (await response.json()).error.code;
    await route.fulfill({ response });
  });
  await first.press('2+1 Bullet', 'Cancel');
  await first.sees('ms lag');
  expect([refusal, first.page.url()]).toEqual(['already_matched', second.page.url()]);
  expect(await first.page.locator('.player .rating').count()).toBe(0);
});

test('an account befriends, challenges and beats another, and its profile shows it', async () => {
  const name = '<b>Rook7';
  const [rival] = await server.players({ name: 'Rival' });
  const [white, black] = await Promise.all([visit('/'), visit('/', { as: rival })]);
  await white.press('Rated', 'Create an account');
  await white.page.getByLabel('Name').fill(name);
  await white.page.getByLabel(/Password/).fill('long enough');
  await white.page.keyboard.press('Enter');

  await white.page.getByLabel('A friend’s name').fill(' rival ');
  await white.press('Add friend');
  await black.press(`Accept ${name}`);
  await white.press('Challenge Rival', 'White', 'Rated', 'Send the challenge');
  await black.press('Accept');
  await white.sees('Your first move');
  await alternate([white, black], 'e2e4 e7e5');
  await black.press('Resign', 'Resign');
  await white.sees(/Your rating: \d+\? \+\d+/);

  await expect
    .poll(async () => (await server.call<Api['HistoryPage']>(`/api/players/Rival/games`)).games)
    .toHaveLength(1);
  await white.press(name);
  await white.sees('Won vs Rival');
  await white.page.getByRole('img', { name: /^Rating from/ }).waitFor();
  await white.press('Your account');
  await white.page.getByLabel('Limit the next token to').selectOption('bot');
  await white.page.getByLabel('What the token is for').fill('my bot');
  await white.press('Create');
  const token = await white.page.getByLabel('New token, shown only now', { exact: true }).inputValue();
  await white.page.getByText('bot:play').waitFor();
  expect((await server.call<Api['Me']>('/api/me', undefined, token)).player.name).toBe(name);
  await white.press('Your profile', 'Sign out');
  await white.control('Sign in').waitFor();
});

test('an event shows its boards as they move, and a delayed one says so', async () => {
  const live = await server.pair({ tag: 'Club night' });
  const delayed = await server.pair({ tag: 'Final', broadcast_delay_s: 600 });
  for (const { id, white } of [delayed, live]) await server.move(id, white, 1, 'e2e4');
  const spectator = await visit('/events');
  await spectator.press(/^Club night/);
  await spectator.page.locator('.game-tile .touched').first().waitFor();
  await server.move(live.id, live.black, 2, 'd7d5');
  await spectator.page.locator('.game-tile .touched.black').waitFor();
  await spectator.page.locator('.game-tile').click();
  await spectator.press('Previous move');
  await server.move(live.id, live.white, 3, 'e4d5');
  await spectator.seesPlies(3);
  expect(await spectator.pieces()).toContain('e4 white pawn');
  await spectator.press('Back to live');
  await expect.poll(() => spectator.pieces()).toContain('d5 white pawn');

  await spectator.page.goto(`/embed/${live.id}`);
  for (const side of ['White', 'Black']) await spectator.page.getByRole('timer', { name: side }).click({ trial: true });

  await spectator.page.goto(`/game/${delayed.id}`);
  await spectator.sees('Delayed by 10 min');
  expect(await spectator.moves()).toEqual([]);
});

test('a dead link gets a sentence and a way on', async () => {
  const visitor = await visit('/nowhere');
  await visitor.sees('No such page');
  const sentences = {
    '/game/AAAAAAAAAAAA': 'No such game',
    '/game/%E0%A4': 'No such game',
    '/player/nobody': 'No such player',
  };
  for (const [path, sentence] of Object.entries(sentences)) {
    await visitor.page.goto(path);
    await visitor.sees(sentence);
  }
  await visitor.press('Go to the lobby');
  await expect.poll(() => visitor.page.title()).toBe('Play chess · flagfall');
});

test('Back returns to the page of a history that a game was opened from', async () => {
  const [white, black] = await server.players({}, {});
  for (let count = 0; count < 11; count++)
    await playOut(server, await server.challenge(white, black, { time_control: null }), [white, black], 'f3 e5 g4 Qh4');
  await expect.poll(() => server.history(white.name)).toHaveLength(11);
  const visitor = await visit(`/player/${white.name}`);
  const rows = visitor.page.getByRole('link', { name: /^Lost vs/ });
  await visitor.press('Older');
  await expect.poll(() => rows.count()).toBe(1);
  await rows.click();
  await visitor.sees('Black wins');
  await visitor.page.goBack();
  await expect.poll(() => rows.count()).toBe(1);
});
