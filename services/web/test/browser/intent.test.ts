// A click does what the player saw, and a refusal says why in their words, where they can mend it.
import { expect, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { must } from '../must.ts';
import { playOut } from './play-out.ts';
import { SAME_DEVICE } from './server.ts';
import { server, visit } from './stage.ts';
import type { Visitor } from './visitor.ts';

/** What a screen reader says of the field that has the focus, if it is at fault. */
const faultAtFocus = ({ page }: Visitor) =>
  page.evaluate(() => {
    const field = document.querySelector<HTMLInputElement>(':focus[aria-invalid=true]');
    const problem = document.getElementById(field?.getAttribute('aria-describedby') ?? '');
    return `${field?.labels?.[0]?.textContent}: ${problem?.textContent}`;
  });

test('a double click on a takeback’s Accept leaves the draw on offer, and quick chat lines stay apart', async () => {
  const { id, white, black } = await server.pair();
  await playOut(server, id, [white, black], 'e4 e5 Nf3');
  await server.call(`/api/chess/games/${id}/takeback`, { action: 'offer' }, white.token);
  await server.call(`/api/chess/games/${id}/draw`, { action: 'offer' }, white.token);
  const player = await visit('/nowhere', { as: black, ...SAME_DEVICE });
  let held: (string | Buffer)[] | undefined = [];
  let release = () => {};
  await player.page.routeWebSocket('/ws/chess', (socket) => {
    const far = socket.connectToServer();
    far.onMessage((text) => (held && text.includes('game.chat') ? held.push(text) : socket.send(text)));
    release = () => {
      for (const text of held ?? []) socket.send(text);
      held = undefined;
    };
  });
  await player.page.goto(`/game/${id}`);
  await player.sees('Take back Nf3?');
  await player.press('Accept');
  await player.sees('Your opponent offers a draw.');
  // Once the offer takes answers, the second click of the pair arrives.
  await expect.poll(() => player.control('Accept').isEnabled()).toBe(true);
  const { x, y } = must(await player.control('Accept').boundingBox());
  await player.page.mouse.move(x + 9, y + 9);
  await player.page.mouse.down({ clickCount: 2 });
  await player.page.mouse.up({ clickCount: 2 });
  await player.press('Decline');
  await expect.poll(() => server.game(id)).toMatchObject({ status: 'active', draw_offer: null, move_count: 2 });

  await player.press('Chat');
  await player.page.getByLabel('Message').pressSequentially('gg\nwp\n');
  await expect.poll(() => held?.length).toBe(1);
  release();
  await expect
    .poll(() => player.page.locator('.bubble').allTextContents())
    .toEqual([`${black.name}: gg`, `${black.name}: wp`]);
});

test('revoking a token and signing out of a running game ask first', async () => {
  const { white } = await server.pair();
  await server.call('/api/me/tokens', { label: 'my board' }, white.token);
  const tokens = async () => (await server.call<Api['TokenList']>('/api/me/tokens', undefined, white.token)).tokens;
  const player = await visit('/account', { as: white });
  await player.press('Revoke my board');
  await player.sees('Revoke “my board”?');
  expect(await tokens()).toHaveLength(1);
  await player.press('Revoke');
  await expect.poll(tokens).toEqual([]);
  await player.control('Your game').waitFor();
  await player.press('Your profile', 'Sign out');
  await player.sees('Sign out during a game?');
});

test('a month’s leaderboard opens whatever region was chosen, and Back returns to it', async () => {
  const visitor = await visit('/leaderboards');
  await visitor.page.getByLabel('Region').fill('fjords');
  const month = visitor.page.waitForResponse(/season=current/);
  await visitor.press('Filter', 'This month');
  expect((await month).status()).toBe(200);
  await visitor.press('Watch');
  await visitor.page.goBack();
  expect(await visitor.control('This month').isChecked()).toBe(true);
});

test('a form shows each problem at its field, whether the page or the server finds it', async () => {
  await server.register('Taken');
  const visitor = await visit('/');
  const refused = async (label: string | RegExp, text: string, fault: string) => {
    const field = visitor.page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press('Enter');
    await expect.poll(() => faultAtFocus(visitor)).toBe(fault);
  };
  const password = 'Password (at least 8 characters)';
  await visitor.press('Sign in', 'Create an account');
  await refused('Name', 'taken', `${password}: Fill this in.`);
  await refused(password, 'short', `${password}: Use at least 8 characters.`);
  await refused(password, 'long enough', 'Name: This name is taken. Choose another.');
  await visitor.page.getByLabel('Name', { exact: true }).fill('Fresh');
  await visitor.page.keyboard.press('Enter');
  await visitor.control('Fresh').waitFor();
  await refused('A friend’s name', '.', 'A friend’s name: Use at least 2 characters.');
  await refused('A friend’s name', 'Nobody', 'A friend’s name: No one here is called “Nobody”.');
  await visitor.press(/Play a friend/);
  await refused('Opponent’s name', 'Nobody', 'Opponent’s name: No one here is called “Nobody”.');
});

test('a proxy’s own error is told as no answer from the server', async () => {
  const visitor = await visit('/nowhere');
  await visitor.page.route('**/api/leaderboards/**', (route) =>
    route.fulfill({ status: 502, json: { message: 'no healthy upstream' } }),
  );
  await visitor.press('Leaders');
  await visitor.sees('The server is not answering.');
  await visitor.page.unrouteAll();
  await visitor.press('Try again');
  await visitor.control('Try again').waitFor({ state: 'detached' });
});
