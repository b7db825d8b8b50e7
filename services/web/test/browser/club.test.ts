// What an organiser's settings, reports and bots look like to a player.
import { expect, onTestFinished, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { Server } from './server.ts';
import { server, visit } from './stage.ts';

test('a closed club shows its name, asks a visitor to sign in, and has no chat', async () => {
  const club = await Server.start('--site-name', '<Rook> Club', '--sign-up=off', '--guests=off', '--chat=off');
  onTestFinished(() => club.stop());
  const visitor = await visit(club.url);
  await visitor.control('<Rook> Club').waitFor();
  await expect.poll(() => visitor.page.title()).toBe('Play chess · <Rook> Club');
  await visitor.press('5+0 Blitz');
  await visitor.sees('Accounts here come from the organiser.');
  expect(await visitor.control('Create an account').count()).toBe(0);

  const game = await club.pair();
  const member = await visit(`${club.url}/game/${game.id}`, { as: game.white });
  await expect.poll(() => member.page.getByRole('tab').allTextContents()).toEqual(['Moves', 'Info']);
});

test('a player reports their opponent from the game, and a second report keeps the first', async () => {
  const game = await server.pair();
  const player = await visit(`/game/${game.id}`, { as: game.black });
  await player.press('Info', 'Report your opponent', 'Stalling');
  await player.page.getByLabel('What happened').fill('x'.repeat(501));
  await player.press('Send the report');
  await player.page.getByRole('alert').getByText('500').waitFor();
  await player.page.getByLabel('What happened').fill(' Lets the clock run. ');
  await player.press('Send the report');
  await expect
    .poll(async () => (await server.call<Api['ReportList']>('/admin/reports')).reports)
    .toMatchObject([{ by: 'black', reason: 'stalling', text: 'Lets the clock run.', game: { game_id: game.id } }]);
  await player.press('Report your opponent', 'Abuse', 'Send the report');
  await expect
    .poll(async () => (await server.call<Api['ReportList']>('/admin/reports')).reports)
    .toMatchObject([{ reason: 'abuse', earlier: [{ reason: 'stalling', text: 'Lets the clock run.' }] }]);
});

test('a bot that is online is listed in the lobby, takes a challenge, and is marked at the board', async () => {
  const [bot] = await server.players({ name: 'Automaton' });
  await server.call('/api/bot/account/upgrade', {}, bot.token);
  const online = new AbortController();
  onTestFinished(() => online.abort());
  const headers = { authorization: `Bearer ${bot.token}` };
  const events = await fetch(`${server.url}/api/stream/event`, { headers, signal: online.signal });
  await expect.poll(async () => (await server.call<Api['BotList']>('/api/bots')).bots).toHaveLength(1);

  const player = await visit('/');
  await player.press('Challenge Automaton', 'Send the challenge');
  await player.sees('Waiting for Automaton');
  await server.call(`/api/challenge/${player.page.url().split('/').at(-1)}/accept`, {}, bot.token);
  await player.page.locator('.player', { hasText: 'Automaton' }).getByText('BOT').waitFor();
  await events.body?.cancel();
});
