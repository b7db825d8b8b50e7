import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ServerTime } from '../../client/api/server-time.ts';
import { retryDelayMs } from '../../client/api/socket.ts';
import type { Game, ServerMessage } from '../../client/api/types.ts';
import { movesOf, startAt } from '../../client/chess/line.ts';
import { Mirror } from '../../client/online/mirror.ts';
import { Mover } from '../../client/online/mover.ts';

let games = 0;

/** White's end of a game, with what it sends and ways to play the server. */
function seat(game_id = `game-${games++}`) {
  const sides = { white: { credited_ms: 0 }, black: { credited_ms: 0 } };
  const view = (moves: string[], seq: number) => {
    const turn = moves.length % 2 ? 'black' : 'white';
    return {
      game_id,
      seq,
      ...sides,
      status: 'active',
      initial_fen: startAt().fen,
      moves,
      move_count: moves.length,
      turn,
    } as Game;
  };
  const sent: { idempotency_key?: string | null }[] = [];
  const mirror = new Mirror(view([], 1), () => 0);
  const mover = new Mover(mirror, (message) => sent.push(message));
  const hear = (fields: object) => {
    const message = fields as ServerMessage;
    const isWhole = mirror.receive(message);
    mover.receive(message);
    return isWhole;
  };
  return {
    game_id,
    mirror,
    mover,
    sent,
    hear,
    shown: () => movesOf(mover.line.value).join(' '),
    moved: (move_number: number, uci: string, seq = move_number + 1) =>
      hear({ type: 'game.move', move_number, uci, seq, status: 'active' }),
    state: (moves: string[], seq: number) => hear({ type: 'game.state', game: view(moves, seq) }),
  };
}

type Seat = ReturnType<typeof seat>;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a move shows at once, and a refusal takes it and the premove behind it away', () => {
  const { mover, sent, hear, shown } = seat();
  mover.play('e2e4');
  mover.setPremove('d2d4');
  expect(shown()).toBe('e2e4');
  hear({ type: 'error', code: 'not_your_turn', message: 'wait', idempotency_key: sent[0]?.idempotency_key });
  expect([shown(), mover.premove.value]).toEqual(['', undefined]);
});

test('an unanswered move is sent again under its key, also after a reload', () => {
  const first = seat();
  first.mover.play('e2e4');
  first.hear({ type: 'error', code: 'unavailable', message: '', idempotency_key: first.sent[0]?.idempotency_key });
  vi.advanceTimersByTime(2000);
  first.mover.close();
  const reloaded = seat(first.game_id);
  reloaded.mover.resume();
  expect([...first.sent, ...reloaded.sent]).toEqual(Array(3).fill(first.sent[0]));
  expect(reloaded.shown()).toBe('e2e4');
});

test('the repeated reply to an old move does not step the board back', () => {
  const { mover, state, moved, shown } = seat();
  mover.play('e2e4');
  state(['e2e4', 'e7e5'], 3);
  moved(1, 'e2e4');
  expect([shown(), mover.pending.value]).toEqual(['e2e4 e7e5', undefined]);
});

test('a move that was played and taken back during an outage is not shown as played', () => {
  const { mover, state, moved, shown } = seat();
  mover.play('e2e4');
  state([], 5);
  moved(1, 'e2e4', 2);
  expect(shown()).toBe('');
});

test('time given back is shown even if the waiting move got through before the state did', () => {
  const { mirror, moved, hear } = seat();
  moved(1, 'e2e4');
  hear({ type: 'game.state', game: { ...mirror.game.value, turn: 'black', white: { credited_ms: 2800 } } });
  expect(mirror.credit.value).toMatchObject({ color: 'white', ms: 2800 });
});

test('a missing move is noticed', () => {
  expect(seat().moved(2, 'e7e5')).toBe(false);
});

test('a premove shows the moment that it is legal, without being sent twice', () => {
  const { mover, sent, moved, shown } = seat();
  moved(1, 'e2e4');
  mover.setPremove('e4d5');
  moved(2, 'd7d5');
  expect(shown()).toBe('e2e4 d7d5 e4d5');
  expect(sent).toMatchObject([{ type: 'game.premove', move_number: 3, uci: 'e4d5' }]);
});

test('a premove outlives a state with the same position, and is sent again', () => {
  const { mover, sent, moved, state, shown } = seat();
  moved(1, 'e2e4');
  mover.setPremove('e4d5');
  state(['e2e4'], 3);
  mover.resume();
  expect(sent).toEqual([sent[0], sent[0]]);
  moved(2, 'd7d5', 4);
  expect(shown()).toBe('e2e4 d7d5 e4d5');
});

test('a premove behind an unanswered move outlives a reconnection, and follows that move again', () => {
  const { mover, sent, state } = seat();
  mover.play('e2e4');
  mover.setPremove('e4d5');
  state([], 1);
  mover.resume();
  expect(sent.slice(2)).toEqual(sent.slice(0, 2));
  state(['e2e4'], 2);
  expect(mover.premove.value).toBe('e4d5');
});

test.each([
  ['a reply that makes it illegal', ({ moved }: Seat) => moved(2, 'a7a6')],
  ['a takeback', ({ state }: Seat) => state([], 3)],
])('a premove is cleared for good by %s', (_cause, happen) => {
  const white = seat();
  white.moved(1, 'e2e4');
  white.mover.setPremove('e4d5');
  happen(white);
  white.state(['e2e4'], 7);
  white.moved(2, 'd7d5', 8);
  expect([white.shown(), white.mover.premove.value]).toEqual(['e2e4 d7d5', undefined]);
});

test('a message that was held up is dated by its stamp, also after the device has slept', () => {
  const time = new ServerTime();
  time.sample(1000, 1040, 5_001_020);
  time.sample(2000, 2900, 5_002_030);
  expect(time.stampedAt(5_003_000, 4500)).toBe(3000);
  time.sample(5000, 5100, 5_065_050);
  expect(time.stampedAt(5_066_000, 6020)).toBe(6000);
});

test('retries back off to five seconds, with jitter', () => {
  expect([0, 1, 2, 20].map((failures) => retryDelayMs(failures, 1))).toEqual([250, 500, 1000, 5000]);
  expect(retryDelayMs(20, 0)).toBe(2500);
});
