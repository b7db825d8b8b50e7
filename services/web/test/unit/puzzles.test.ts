import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { adopt } from '../../client/api/identity.ts';
import { movesOf } from '../../client/chess/line.ts';
import { type Attempt, type Puzzle, Solving } from '../../client/puzzle/solving.ts';
import { Supply } from '../../client/puzzle/supply.ts';
import { refreshSite } from '../../client/shell/site.ts';
import { load } from '../../client/shell/storage.ts';

const puzzleOf = (fen: string, moves: string, rest: Partial<Puzzle> = {}): Puzzle => ({
  id: 'a',
  fen,
  moves: moves.split(' '),
  rating: 1200,
  plays: 0,
  themes: [],
  source: null,
  ...rest,
});

const TWO_ROOKS = puzzleOf('7k/5ppp/8/8/8/8/5PPP/RR4K1 b - - 0 1', 'h8g8 a1a8');
const LADDER = puzzleOf('8/7k/R7/8/8/8/8/1R4K1 b - - 0 1', 'h7g7 b1b7 g7g8 a6a8');

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describe('solving', () => {
  function begin(puzzle: Puzzle) {
    vi.useFakeTimers();
    const attempts: Attempt[] = [];
    const solving = new Solving(puzzle, (attempt) => attempts.push(attempt));
    const play = (...moves: string[]): void => {
      for (const uci of moves) {
        vi.runAllTimers();
        solving.play(uci);
      }
      vi.runAllTimers();
    };
    return { solving, attempts, play, shown: () => movesOf(solving.line.value) };
  }

  test('the opponent moves first, and answers each right move', () => {
    const { solving, attempts, play, shown } = begin(LADDER);
    expect([solving.side, solving.mover.value, shown()]).toEqual(['white', undefined, []]);
    play('b1b7');
    expect([shown(), attempts]).toEqual([['h7g7', 'b1b7', 'g7g8'], []]);
    play('a6a8');
    expect([solving.mover.value, attempts]).toEqual([undefined, [{ moves: ['b1b7', 'a6a8'], solved: true }]]);
  });

  test('another mate than the solution’s solves it', () => {
    const { attempts, play } = begin(TWO_ROOKS);
    play('b1b8');
    expect(attempts).toEqual([{ moves: ['b1b8'], solved: true }]);
  });

  test('castling counts however it is written', () => {
    const { attempts, play } = begin(puzzleOf('4k3/8/8/8/8/8/8/4K2R b K - 0 1', 'e8f8 e1h1'));
    play('e1g1');
    expect(attempts).toEqual([{ moves: ['e1g1'], solved: true }]);
  });

  test('a wrong move is taken back, and stays the attempt whatever follows', () => {
    const { solving, attempts, play, shown } = begin(LADDER);
    play('b1b7', 'a6a7');
    expect([solving.verdict.value, shown()]).toEqual(['wrong', ['h7g7', 'b1b7', 'g7g8']]);
    play('a6a8');
    solving.restart();
    play('b1b7', 'a6a8');
    expect([solving.verdict.value, attempts]).toEqual(['solved', [{ moves: ['b1b7', 'a6a7'], solved: false }]]);
  });

  test('a hint gives up, and tells the piece before the move', () => {
    const { solving, attempts, play } = begin(LADDER);
    play();
    solving.askHint();
    expect(solving.hint.value).toMatchObject({ ply: { uci: 'b1b7' }, isWhole: false });
    solving.askHint();
    expect([solving.hint.value?.isWhole, attempts]).toEqual([true, [{ moves: [], solved: false }]]);
  });

  test('the solution replaces a wrong move that is still on the board', () => {
    const { solving, play, shown } = begin(LADDER);
    play();
    solving.play('a6a7');
    solving.reveal();
    play();
    expect([solving.isOver.value, shown()]).toEqual([true, LADDER.moves]);
  });
});

describe('the supply', () => {
  const RECORD = { rating: 1500, provisional: false, attempts: 9, streak: 2, best_streak: 4 };
  const EASY = { ...LADDER, id: 'easy', rating: 1300, themes: ['fork' as const] };
  const NEAR = { ...LADDER, id: 'near', rating: 1490 };
  const SOLVED = { moves: ['b1b7', 'a6a8'], solved: true };
  const signIn = (id: string): void => adopt({ token: id, player: { id, name: id, guest: false } } as never);
  let asked: string[];
  let isOnline: boolean;
  let hasGuests: boolean;

  beforeEach(() => {
    [asked, isOnline, hasGuests] = [[], true, true];
    vi.stubGlobal('navigator', { onLine: false });
    vi.stubGlobal('fetch', async (url: string, { headers }: { headers: { authorization?: string } }) => {
      if (!isOnline) throw new TypeError('offline');
      asked.push(url);
      if (url === '/api/site') return Response.json({ guests: hasGuests });
      if (url.includes('/gone/')) return Response.json({ error: { code: 'not_found' } }, { status: 404 });
      if (url.endsWith('/attempt'))
        return Response.json({ solved: true, rating_change: 7, record: { ...RECORD, rating: 1507 } });
      return Response.json({ puzzles: [EASY, NEAR], record: headers.authorization ? RECORD : null });
    });
    adopt(undefined);
    signIn('one');
  });

  async function stockedAndOffline(): Promise<Supply> {
    const supply = new Supply();
    await supply.refill();
    [asked, isOnline] = [[], false];
    return supply;
  }

  test('offline, the batch gives the nearest puzzle that fits, each once', async () => {
    const supply = await stockedAndOffline();
    expect([await supply.next({}), await supply.next({ theme: 'fork' })]).toEqual([NEAR, EASY]);
    await supply.note(NEAR, SOLVED);
    expect(await supply.next({})).toEqual(EASY);
    await supply.note(EASY, SOLVED);
    await expect(supply.next({})).rejects.toThrow('You are offline.');
    expect(supply.kept.value.record).toMatchObject({ rating: 1500, streak: 4 });
  });

  test('attempts outlive the page, and are handed in once, in order and past one that is refused', async () => {
    const before = await stockedAndOffline();
    for (const id of ['near', 'gone', 'easy']) await before.note({ ...NEAR, id }, SOLVED);
    isOnline = true;
    const supply = new Supply();
    await Promise.all([supply.handIn(), supply.handIn()]);
    expect(asked).toEqual(['near', 'gone', 'easy'].map((id) => `/api/puzzles/${id}/attempt`));
    expect(supply.kept.value).toMatchObject({ unsent: [], record: { rating: 1507 } });
  });

  test('another player gets none of it, and signing out removes it', async () => {
    await (await stockedAndOffline()).note(NEAR, SOLVED);
    signIn('two');
    expect(new Supply().kept.value).toMatchObject({ batch: [], unsent: [] });
    adopt(undefined);
    expect(load('puzzles')).toBeUndefined();
  });

  test('where there are no guests, a visitor’s rating adapts in the browser', async () => {
    adopt(undefined);
    hasGuests = false;
    await refreshSite();
    const supply = new Supply();
    await supply.note({ ...EASY, rating: 1200 }, SOLVED);
    expect(await supply.next({})).toEqual(NEAR);
    expect(asked.slice(1)).toEqual([expect.stringMatching(/\/next\?count=10&rating=1250&seed=\d+$/)]);
  });
});
