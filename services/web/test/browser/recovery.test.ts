import { expect, onTestFinished, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { startRelay } from './server.ts';
import { seatBoth, server, visit } from './stage.ts';
import { alternate } from './visitor.ts';

test('a game survives a killed server, and a move made meanwhile is played once it is back', async () => {
  const { game, white, black } = await seatBoth();
  await alternate([white, black], 'f2f3 e7e5');
  const spectator = await visit(`/game/${game.id}`);
  await spectator.seesPlies(2);
  await server.kill();
  await white.sees('Reconnecting');
  await white.sees('Time lost to its outage is given back.');
  await white.play('g2g4');
  await white.page.locator('.board.unconfirmed').waitFor();
  await server.run();
  await black.seesPlies(3);
  await white.sees(/\+[\d.]+ s back/);
  await black.play('d8h4');
  await Promise.all([white.sees('You lost'), spectator.sees('Black wins')]);
  expect((await server.game(game.id, game.white)).moves).toEqual(['f2f3', 'e7e5', 'g2g4', 'd8h4']);
});

async function behindRelay() {
  const relay = await startRelay(server.url);
  onTestFinished(relay.close);
  const seated = await seatBoth({}, { url: relay.url });
  return { relay, ...seated };
}

test('a socket that only looks alive is found out, and the page catches up', async () => {
  const { relay, white, black } = await behindRelay();
  await alternate([white, black], 'e2e4');
  relay.stall();
  await black.play('e7e5');
  await white.sees('Reconnecting');
  relay.mend();
  await white.seesPlies(2);
  expect(await white.moves()).toEqual(['e4', 'e5']);
});

test('a move that never left is sent after a reload, under the same key', async () => {
  const keys: string[] = [];
  const game = await server.pair();
  const white = await visit('/', { as: game.white });
  await white.page.routeWebSocket('/ws/chess', (socket) => {
    const far = socket.connectToServer();
    const losesMoves = keys.length === 0;
    socket.onMessage((text) => {
      const { type, idempotency_key } = JSON.parse(String(text));
      if (type === 'game.move') keys.push(idempotency_key);
      if (type !== 'game.move' || !losesMoves) far.send(text);
    });
  });
  await white.page.goto(`/game/${game.id}`);
  await white.sees('Your first move');
  await white.play('e2e4');
  await expect.poll(() => keys.length).toBeGreaterThan(0);
  await white.page.reload();
  await expect.poll(async () => (await server.game(game.id, game.black)).moves).toEqual(['e2e4']);
  expect(keys.length).toBeGreaterThan(1);
  expect(new Set(keys).size).toBe(1);
});

test('a move that the server never accepted leaves the board', async () => {
  const { game, relay, white, black } = await behindRelay();
  const start = await white.pieces();
  relay.stall();
  await white.play('e2e4');
  await black.press('Abort', 'Abort');
  await black.sees('Game aborted');
  relay.mend();
  await white.sees('Game aborted');
  expect(await white.moves()).toEqual([]);
  await expect.poll(() => white.pieces()).toEqual(start);
  expect((await server.game(game.id, game.white)).moves).toEqual([]);
});

test('with storage blocked, a guest keeps their seat and a same-device game across a reload', async () => {
  const prepare = () => {
    for (const name of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('blocked', 'SecurityError');
        },
      });
    }
  };
  const [host] = await server.players({});
  const invitation = await server.call<Api['Challenge']>(
    '/api/chess/challenges',
    { time_control: '5+3', color: 'black' },
    host.token,
  );
  const guest = await visit(invitation.url, { prepare });
  await guest.sees('storage is full or blocked');
  await guest.press('Accept and play');
  await guest.sees('Your first move');
  await guest.page.reload();
  await guest.sees('Your first move');
  await guest.play('d2d4');
  await expect.poll(async () => (await server.game(invitation.challenge_id, host)).moves).toEqual(['d2d4']);

  await guest.press('Play', /Play on this device/);
  await guest.play('e2e4');
  await guest.page.reload();
  await expect.poll(() => guest.moves()).toEqual(['e4']);
});
