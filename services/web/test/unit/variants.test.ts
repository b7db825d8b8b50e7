import { computed, signal } from '@preact/signals';
import { describe, expect, test } from 'vitest';
import { looksLikeFen, readGame, readSaved, splitGames } from '../../client/analysis/pgn-reader.ts';
import { writePgn } from '../../client/analysis/pgn-writer.ts';
import { continuation, grow, rootAt } from '../../client/analysis/tree.ts';
import { BoardState } from '../../client/board/state.ts';
import { impliedVariant, readFen, readStartingFen } from '../../client/chess/fen.ts';
import { after, automaticEnd, flagFall, type Line, movesOf, replay, tip } from '../../client/chess/line.ts';
import { afterWritten, spoken } from '../../client/chess/notation.ts';
import { loadBook, openingOf } from '../../client/chess/openings.ts';
import { premoveWritten } from '../../client/chess/premove.ts';
import { explanation, headline } from '../../client/chess/result.ts';
import { variantRules } from '../../client/chess/variant-rules.ts';
import { VARIANTS, type Variant } from '../../client/chess/variants.ts';
import * as variantKit from '../../client/variant/kit.ts';
import { backRank960, freshStart, startOf } from '../../client/variant/rules.ts';
import { must } from '../must.ts';
import { extended, randomGame, seeded } from '../seeded.ts';

variantRules.value = variantKit;

function played(variant: Variant, fen: string, moves: string): Line {
  const wanted = moves.split(' ');
  const line = replay(startOf(variant, fen), wanted);
  expect(line).toHaveLength(wanted.length + 1);
  return line;
}

const readPgn = (text: string) => readGame(must(splitGames(text)[0]));

describe('the rules', () => {
  test.each<[Variant, string, string, string]>([
    ['atomic', '', 'g1f3 a7a6 f3e5 a6a5 e5f7', 'White wins: The king exploded'],
    ['antichess', '8/8/8/8/8/8/1r6/R7 w - - 0 1', 'a1a2 b2a2', 'White wins: White has no piece or move left'],
    ['antichess', '8/8/8/p7/8/P7/8/8 w - - 0 1', 'a3a4', 'Black wins: Black has no piece or move left'],
    ['antichess', '8/8/8/8/8/8/1p6/B2b4 w - - 0 1', 'a1b2', 'Draw: Neither side can win'],
    ['king_of_the_hill', '4k3/8/8/8/8/4K3/8/8 w - - 0 1', 'e3e4', 'White wins: The king reached the hill'],
    ['three_check', '4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1', 'a1a8', 'White wins: The third check'],
    ['racing_kings', '8/6K1/8/k7/8/8/8/8 w - - 0 1', 'g7g8', 'White wins: The king won the race'],
    ['racing_kings', '8/k5K1/8/8/8/8/8/8 w - - 0 1', 'g7g8 a7a8', 'Draw: Both kings reached the goal'],
    ['horde', '4k3/4P3/8/8/8/8/8/8 b - - 0 1', 'e8e7', 'Black wins: The horde is captured'],
    ['crazyhouse', '6rk/6pp/8/8/8/8/8/K7[N] w - - 0 1', 'N@f7', 'White wins: Checkmate'],
  ])('%s from %j ends after %s', (variant, fen, moves, words) => {
    const end = must(automaticEnd(played(variant, fen, moves)));
    expect(`${headline(end)}: ${explanation(end)}`).toBe(words);
  });

  test('a repetition counts the checks given, and Crazyhouse has no fifty-move rule', () => {
    const perpetual = 'a1e1 e8d8 e1a1 d8e8 a1e1 e8d8 e1a1 d8e8';
    const fen = '4k3/8/8/8/8/8/7K/R7 w - - 0 1';
    expect(automaticEnd(played('standard', fen, perpetual))?.reason).toBe('threefold');
    expect(automaticEnd(played('three_check', fen, perpetual))).toBeUndefined();
    expect(automaticEnd(played('crazyhouse', fen.replace('0 1', '99 80'), 'a1a2'))).toBeUndefined();
  });

  test('a bare king wins on time where it could still win', () => {
    const flag = (variant: Variant) => flagFall(startOf(variant, '4k3/8/8/8/8/8/8/R3K3 w - - 0 1'), 'white').status;
    expect([flag('standard'), flag('three_check'), flag('king_of_the_hill')]).toEqual(['draw', 'draw', 'black_won']);
  });

  test('in Chess960 the king takes its rook to castle, and its own step is no castling', () => {
    const start = startOf('chess960', '4k3/8/8/8/8/8/8/1R3K1R w KQ - 0 1');
    const written = (text: string) => [afterWritten(start, text)?.uci, afterWritten(start, text)?.san];
    expect(['O-O', 'f1b1', 'f1g1'].map(written)).toEqual([
      ['f1h1', 'O-O'],
      ['f1b1', 'O-O-O'],
      ['f1g1', 'Kg1'],
    ]);
    expect(after(start, 'f1d1')).toBeUndefined();
    expect(after(startOf('chess960', '4k3/8/8/8/8/8/8/4K2R w K - 0 1'), 'e1g1')?.uci).toBe('e1h1');
  });

  test('Chess960 has 960 starts, each with unlike bishops and the king between its rooks', () => {
    const ranks = Array.from({ length: 960 }, (_, number) => backRank960(number));
    expect([ranks[0], ranks[518], ranks[959], new Set(ranks).size]).toEqual(['BBQNNRKR', 'RNBQKBNR', 'RKRNNQBB', 960]);
    expect(ranks.filter((rank) => !/R.*K.*R/.test(rank) || !/B(..)*B/.test(rank))).toEqual([]);
  });

  test('only standard chess has opening names', async () => {
    await loadBook();
    expect(openingOf(played('standard', '', 'e2e4 c7c5'))?.name).toBe('Sicilian Defense');
    expect(openingOf(played('atomic', '', 'e2e4 c7c5'))).toBeUndefined();
  });

  test.each<[Variant, string, string, string]>([
    ['crazyhouse', '4k3/8/8/8/8/8/8/4K3[P] w - - 0 1', 'P@d7', 'White: pawn dropped on d7, check'],
    ['king_of_the_hill', '4k3/8/8/8/8/4K3/8/8 w - - 0 1', 'e3e4', 'White: king e4'],
    ['three_check', '4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1', 'a1a8', 'White: rook a8, check. Checks given: 2 of 3'],
    [
      'atomic',
      'rn2k3/p7/8/8/8/8/8/1R2K3 w - - 0 1',
      'b1b8',
      'White: rook takes b8. Exploded: white rook b1, black rook a8, and black knight b8',
    ],
  ])('a move of %s is spoken with what it brings about', (variant, fen, move, words) => {
    expect(spoken(tip(played(variant, fen, move)))).toBe(words);
  });
});

describe('at the board', () => {
  function seated(variant: Variant, fen: string) {
    const line = signal<Line>([startOf(variant, fen)]);
    const premove = signal<string | undefined>(undefined);
    const board = new BoardState({
      line,
      premove,
      mover: computed(() => 'white'),
      play(uci) {
        line.value = extended(line.value, uci);
      },
      setPremove(uci) {
        premove.value = uci;
      },
    });
    return { board, line, premove };
  }

  test.each([
    ['N@f1', 'N@f1'],
    [' n @ F1 ', 'N@f1'],
    ['♘@f1', 'N@f1'],
    ['Q@f1', 'Your pocket has no queen.'],
    ['N@h1', 'h1 is not empty.'],
    ['@f1', 'A pawn cannot be dropped on the first or last rank.'],
    ['N@f3', 'That drop would leave your king in check.'],
  ])('typing the drop %j gives %s', (text, outcome) => {
    const { board, line } = seated('crazyhouse', '4k3/8/8/8/8/8/8/4K2r[NPq] w - - 0 1');
    expect([board.type(text), ...movesOf(line.value)].filter(Boolean)).toEqual([outcome]);
  });

  test('a drop is premoved onto the other side’s piece, and a held piece outlives their move', () => {
    const { board, line, premove } = seated('crazyhouse', '4k3/8/8/4p3/8/8/8/4K3[NP] b - - 0 1');
    expect([board.type('@e5'), premove.value]).toEqual([undefined, 'P@e5']);
    board.hold({ color: 'white', role: 'knight' });
    expect(premove.value).toBeUndefined();
    line.value = extended(line.value, 'e5e4');
    board.drop('c3');
    expect(movesOf(line.value)).toEqual(['e5e4', 'N@c3']);
  });

  test('Antichess names the capture that must be made', () => {
    expect(seated('antichess', '7k/8/8/3p4/4P3/8/8/8 w - - 0 1').board.type('e5')).toMatch(/you must: exd5\./);
  });

  test.each<[Variant, string, string, string | undefined]>([
    ['chess960', '4k3/8/8/8/8/8/8/1R3K1R b KQ - 0 1', 'O-O-O', 'f1b1'],
    ['chess960', '4k3/8/8/8/8/8/8/1R3K1R b KQ - 0 1', 'f1h1', 'f1h1'],
    ['horde', '4k3/8/8/8/8/8/8/P7 b - - 0 1', 'a3', 'a1a3'],
    ['antichess', '4k3/P7/8/8/8/8/8/8 b - - 0 1', 'a8=K', 'a7a8k'],
    ['atomic', '4k3/P7/8/8/8/8/8/K7 b - - 0 1', 'a8=K', undefined],
  ])('in %s at %s, typing %j out of turn premoves %s', (variant, fen, text, uci) => {
    expect(premoveWritten(startOf(variant, fen), 'white', text)).toBe(uci);
  });
});

describe('a FEN', () => {
  test.each<[string, Variant, string]>([
    ['4k3/8/8/8/8/8/8/Q~3K3/pN w', 'crazyhouse', '4k3/8/8/8/8/8/8/Q~3K3[Np] w - - 0 1'],
    ['4k3/8/8/8/8/8/8/R3K3 [-] w', 'crazyhouse', '4k3/8/8/8/8/8/8/R3K3[] w - - 0 1'],
    ['4k3/8/8/8/8/8/8/R3K3 w - - 0 9 +2+0', 'three_check', '4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 9'],
    ['r2k4/8/8/8/8/8/8/1K2R1R1 w Ea', 'chess960', 'r2k4/8/8/8/8/8/8/1K2R1R1 w Eq - 0 1'],
    ['r3k3/8/8/8/8/8/8/4K2R w Kq', 'antichess', 'r3k3/8/8/8/8/8/8/4K2R w - - 0 1'],
  ])('%s is read in %s as %s', (text, variant, fen) => {
    expect([looksLikeFen(text), readFen(text, variant).fen]).toEqual([true, fen]);
  });

  test.each<[string, Variant]>([
    ['4k3/8/8/8/8/8/8/R3K3[n] w', 'crazyhouse'],
    ['4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1', 'three_check'],
    ['4k3/8/8/8/8/8/8/1R3K2 w B', 'chess960'],
    ['bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1', 'chess960'],
    ['rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha - 0 1', 'standard'],
    ['4k3/8/8/8/8/8/8/3K3R w K e6', 'standard'],
  ])('%s gives away %s', (text, variant) => {
    expect(impliedVariant(text)).toBe(variant);
  });

  test.each<[Variant, string, RegExp]>([
    ['standard', '4k3/8/8/8/8/8/8/R3K3[n] w', /only Crazyhouse/],
    ['standard', '4k3/8/8/8/8/8/8/R3K3/8 w', /eight ranks/],
    ['atomic', '4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1', /only Three-check/],
    ['crazyhouse', '4k3/8/8/8/8/8/8/R3K3[K] w', /pockets must be/],
    ['crazyhouse', '4k3/8/8/8/8/8/8/R3K3[QQQ] w', /more pieces than a game of Crazyhouse/],
    ['three_check', '4k3/8/8/8/8/8/8/R3K3 w - - 4+3 0 1', /from 0 to 3/],
    ['three_check', '4k3/8/8/8/8/8/8/R3K3 w - - 0+3 0 1', /already over. The third check/],
    ['racing_kings', '8/8/8/8/8/8/P7/k3K3 w', /no pawns/],
    ['horde', '4k3/8/8/8/8/8/P7/4K3 w', /the other none/],
    ['horde', 'P3k3/8/8/8/8/8/8/8 w', /on its last/],
    ['king_of_the_hill', '4k3/8/8/8/4K3/8/8/8 b', /already over. The king reached the hill/],
    ['chess960', '8/8/8/8/8/8/P7/4K3 w', /exactly one king/],
  ])('in %s, %s is refused, and told why', (variant, text, why) => {
    expect(() => readStartingFen(text, variant)).toThrow(why);
  });
});

describe('PGN', () => {
  test.each(VARIANTS)('a game of %s is read back as it was written, and so is each of its FENs', (variant) => {
    const line = randomGame(3, freshStart(variant, seeded(3)), 160);
    const root = rootAt(line[0]);
    grow(root, movesOf(line));
    const fens = line.map(({ fen }) => fen);
    const read = readSaved(writePgn({ tags: new Map(), root })).root;
    expect([read, ...continuation(read)].map(({ fen }) => fen)).toEqual(fens);
    expect([read.variant, ...fens.map((fen) => readFen(fen, variant).fen)]).toEqual([variant, ...fens]);
  });

  test.each<[string, Variant]>([
    ['Chess 960', 'chess960'],
    ['fischerandom', 'chess960'],
    ['Fischer Random Chess', 'chess960'],
    ['3check', 'three_check'],
    ['Three–Check', 'three_check'],
    ['kingOfTheHill', 'king_of_the_hill'],
    ['Crazy House', 'crazyhouse'],
    ['Anti-chess', 'antichess'],
    ['racing_kings', 'racing_kings'],
    ['From Position', 'standard'],
  ])('the Variant %j is %s', (name, variant) => {
    expect(readPgn(`[Variant "${name}"] *`).root.variant).toBe(variant);
  });

  test('has the Variant’s one spelling, and a FEN only where the start is not its own', () => {
    const tags = (pgn: string) => writePgn(readPgn(pgn)).match(/^\[(Variant|SetUp|FEN).*/gim);
    expect(tags('[variant "horde"] 1. a5')).toEqual(['[Variant "Horde"]']);
    expect(tags('1. e4')).toBeNull();
    expect(tags('[FEN "4k3/8/8/8/8/8/8/1R3K2 w B - 0 1"] 1. O-O-O')).toEqual([
      '[Variant "Chess960"]',
      '[SetUp "1"]',
      '[FEN "4k3/8/8/8/8/8/8/1R3K2 w Q - 0 1"]',
    ]);
  });

  test('a drop from an empty pocket is refused by its number', () => {
    expect(() => readPgn('[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 N@f3+')).toThrow(/Move 3… N@f3/);
  });
});
