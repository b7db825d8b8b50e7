// One person stays one player: across signing up, in and out, and across their tabs.
import { expect, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { PASSWORD } from './server.ts';
import { server, visit } from './stage.ts';
import type { Visitor } from './visitor.ts';

async function fillIn(visitor: Visitor, name: string): Promise<void> {
  await visitor.page.getByLabel('Name', { exact: true }).fill(name);
  await visitor.page.getByLabel(/^Password/).fill(PASSWORD);
  await visitor.page.keyboard.press('Enter');
}

/** A guest who has accepted an invitation, and is White. */
async function seatedGuest() {
  const [host] = await server.players({});
  const terms = { time_control: '5+3', color: 'black' };
  const { challenge_id: id, url } = await server.call<Api['Challenge']>('/api/chess/challenges', terms, host.token);
  const guest = await visit(url);
  await guest.press('Accept and play');
  await guest.sees('Your first move');
  return { id, host, guest };
}

test('a guest who creates an account during a game keeps the seat, and then the game', async () => {
  const { id, host, guest } = await seatedGuest();
  await server.register('Elsewhere');
  await guest.press('Sign in');
  await fillIn(guest, 'Elsewhere');
  await guest.sees('Leave your running game?');
  await guest.press('Cancel', 'Create an account');
  await fillIn(guest, 'Newcomer');
  await guest.page.getByRole('banner').getByRole('link', { name: 'Newcomer' }).waitFor();
  await guest.play('e2e4');
  await expect.poll(async () => (await server.game(id, host)).moves).toEqual(['e2e4']);
  await server.move(id, host, 2, 'e7e5');
  await server.call(`/api/chess/games/${id}/resign`, {}, host.token);
  await guest.sees('You won');
  await expect.poll(async () => (await server.history('Newcomer')).length).toBe(1);
  await guest.page.locator('[data-side=white] .player-link').click();
  await guest.sees(`Won vs ${host.name}`);
  await guest.control('Sign out').waitFor();
});

test('signing in or out leaves no search or invitation behind, and no earlier guest', async () => {
  const member = await server.register('Returning');
  const visitor = await visit('/');
  const lookForGames = async () => {
    await visitor.press(/Play a friend/, 'Create a link');
    await visitor.sees('The first to accept');
    await visitor.press('Play', '30+0 Classical');
    await visitor.sees('Looking for an opponent');
  };
  const traces = async (token: string) => [
    (await server.call<Api['Entry']>('/api/chess/queue/status', undefined, token)).status,
    (await server.call<Api['ChallengeList']>('/api/chess/challenges', undefined, token)).outgoing,
  ];
  await lookForGames();
  const guestToken = await visitor.page.evaluate(() => JSON.parse(localStorage['flagfall.guest']).token);
  await visitor.press('Sign in');
  await fillIn(visitor, 'Unknown');
  await visitor.sees('The name or the password is wrong.');
  await fillIn(visitor, member.name);
  await visitor.control(member.name).waitFor();
  expect(await traces(guestToken)).toEqual(['cancelled', []]);

  await lookForGames();
  await visitor.press(member.name, 'Sign out');
  await visitor.sees('Quick pairing');
  expect(await traces(member.token)).toEqual(['cancelled', []]);
  expect(await visitor.page.locator('.account').textContent()).toBe('Sign in');
});

test('the game goes on in a new tab once the only one is closed, while a second tab watches', async () => {
  const { id, host, guest } = await seatedGuest();
  const link = guest.page.url();
  await guest.page.close({ runBeforeUnload: true });
  await expect.poll(() => guest.page.isClosed()).toBe(true);
  const reopened = await guest.openTab(link);
  await reopened.sees('ms lag');
  await reopened.play('e2e4');
  await expect.poll(async () => (await server.game(id, host)).moves).toEqual(['e2e4']);
  await (await reopened.openTab(link)).sees('You are playing this on another device.');
});

test('a seat whose device went without a word is taken once its lease lapses', async () => {
  const [white, black] = await server.players({}, {});
  const id = await server.challenge(white, black, { time_control: null });
  const player = await visit(`/game/${id}`, { as: white });
  const tryToMove = () => player.clickMove('e2e4').then(() => server.game(id));
  await expect.poll(tryToMove, { interval: 1000 }).toMatchObject({ moves: ['e2e4'] });
});

test('a device whose session is revoked says so, and signing in again returns to the seat', async () => {
  const [member, [rival]] = await Promise.all([server.register('Revoked'), server.players({})]);
  const pairs = [{ white: member.name, black: rival.name }];
  const { games } = await server.call<Api['GameList']>('/admin/games', { pairs, time_control: '5+3' });
  const player = await visit(`/game/${games[0]?.game_id}`, { as: member });
  await player.sees('Your first move');
  await server.call('/api/auth/logout', {}, member.token);
  await player.sees('You have been signed out on this device.');
  await fillIn(player, member.name);
  await player.sees('Your first move');
});
