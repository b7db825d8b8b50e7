import { expect, test } from 'vitest';
import { proseOf, scoreIn, shapesOf } from '../../client/analysis/annotation.ts';
import { thinkMs } from '../../client/analysis/judgement.ts';
import { readGame, readSaved, splitGames, textOf } from '../../client/analysis/pgn-reader.ts';
import { writePgn } from '../../client/analysis/pgn-writer.ts';
import { branch, continuation, rootAt } from '../../client/analysis/tree.ts';
import { startAt } from '../../client/chess/line.ts';
import { MATE } from '../../client/engine/score.ts';
import { must } from '../must.ts';
import { randomGame } from '../seeded.ts';

const read = (text: string) => splitGames(text).map(readGame);
const readOne = (text: string) => must(read(text)[0]);
const mainLines = (text: string) =>
  read(text).map(({ root }) =>
    continuation(root)
      .map((node) => node.san)
      .join(' '),
  );

test.each([
  ['clean', '[Event "Club"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *'],
  ['without tags, numbers or result', 'e4 e5 Nf3 Nc6 Bc4 Bc5 O-O'],
  ['with a byte order mark and CRLF', '\ufeff[Event "Club"]\r\n\r\n1.e4 e5 2.Nf3 Nc6\r\n3.Bc4 Bc5 4.0-0\r\n'],
  ['from a word processor', '[Event “Club”] 1.\u00a0e4 1…e5 2. ♘f3 ♞c6 3. ♗c4 ♝c5 4. 0–0 ½–½'],
  ['with a blank line among tags and moves', '[Event "Club"]\n\n[Site "?"]\n1. e4 e5\n\n2. Nf3 Nc6 3. Bc4 Bc5 4. o-o'],
  ['annotated', '{A} 1. e4! $14 e5 (1... c5 (1... e6) 2. c3) 2. Nf3{B\n\nC}Nc6 ; D\n3. Bc4 +/= Bc5?! 4. O-O ± 1-0 {E}'],
  ['in long notation', '1 e2-e4 e7-e5 2 Ng1-f3 Nb8-c6, 3 f1c4 f8c5 4 e1g1'],
])('a game %s loads like any other', (_how, text) => {
  expect(mainLines(text)).toEqual(['e4 e5 Nf3 Nc6 Bc4 Bc5 O-O']);
});

test('games are told apart by a result, by tags, or by starting again', () => {
  expect(mainLines('1. e4 e5 1-0 1. d4 d5\n[Event "B"]\n1. c4 c5\n\n1. Nf3 Nf6')).toEqual([
    'e4 e5',
    'd4 d5',
    'c4 c5',
    'Nf3 Nf6',
  ]);
});

test('games that are only a position stay apart', () => {
  const fens = ['7k/8/8/8/8/8/8/KQ6 w - - 0 1', '7k/8/8/8/8/8/8/KR6 b - - 0 1'];
  expect(read(fens.map((fen) => `[FEN "${fen}"]\n`).join('')).map(({ root }) => root.fen)).toEqual(fens);
});

test.each([
  ['1/2-1/2', '1/2 - 1/2|½ - ½|½ –½|1/2-\r\n1/2|0.5-0.5|½:½|1/2|½'],
  ['1-0', '1 - 0|1:0|1F-0F'],
  ['0-1', '0 – 1|0 : 1'],
])('the result %s is one word however it is written', (result, spellings) => {
  for (const written of spellings.split('|')) {
    const text = `1. e4 e5 ${written}\n1 d4 ${written}`;
    expect(mainLines(text), written).toEqual(['e4 e5', 'd4']);
    expect(read(text).map(({ tags }) => tags.get('Result'))).toEqual([result, result]);
  }
});

test.each(['0-0', '0 - 0', '0:0', '+/-', '-:+', '--+', '--'])('the forfeit %s is no move', (result) => {
  const game = (moves: string) => `[Result "${result}"]\n\n${moves} ${result} {Absent.}\n\n`;
  const text = ['', '1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0', '1. c4'].map(game).join('');
  expect(mainLines(text)).toEqual(['', 'e4 e5 Nf3 Nf6 Bc4 Bc5 O-O', 'c4']);
});

test.each(['bxa8N', 'ba8=N', 'b:a8/N', 'bxa8(N)', 'b7xa8N', 'b7-a8N!', 'b7a8n'])('%s is a promotion', (written) => {
  expect(mainLines(`[FEN "r6k/1P6/8/8/8/8/8/1K6 w - - 0 1"] 1. ${written} *`)).toEqual(['bxa8=N']);
});

test('a game may start from a FEN with Black to move, and mark en passant', () => {
  expect(mainLines('[FEN "4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 1"] 1. ... d5 2. exd6e.p. Kd7')).toEqual(['d5 exd6 Kd7']);
});

test.each([
  ['1. e4 e5 2. Sf3', /Move 2\. Sf3 /],
  ['1. e4 e5 2. Nf3 Nf3', /Move 2… Nf3 /],
  ['1. e4 (1. d4 d4) e5', /Move 1… d4 /],
  ['1. e4 {good e5', /comment .* never closed/],
  ['1. e4 (1. d4 d5', /variation .* never closed/],
  ['1. e4 ) e5', /closes no variation/],
  ['[Event Club] 1. e4', /tag that begins \[Event/],
  ['[Variant "Bughouse"] 1. e4', /Variant tag says Bughouse. These can be read: Standard, Chess960/],
  ['[FEN "4k3/8/8/8/8/8/8/4K2R x"]', /second field/],
  ['1. e4 e5 0-0', /Move 2\. 0-0 /],
  ['1. e4 -- 2. d4 {good', /comment .* never closed/],
  [' \n', /no game/],
  [`1. e4 ${'(1. d4 '.repeat(31)}`, /nested at most 30/],
])('%j is refused, and told why', (text, why) => {
  expect(() => read(text)).toThrow(why);
});

test('tags, variations, glyphs, comments and clocks survive writing and reading', () => {
  const text = String.raw`[Event "Club \"A\" \\ B"][TimeControl "300+2"]
    1. e4 {Sharp. [%clk 0:05:01]} e5?! {[%clk 0:04:57.5]} (1... c5 {Also good.}) 2. Nf3 {[%clk 0:04:53]} 1-0`;
  const written = writePgn(readOne(text));
  const study = readOne(written);
  expect(writePgn(study)).toBe(written);
  expect(study.tags.get('Event')).toBe('Club "A" \\ B');
  expect(written).toContain('e5 $6 { [%clk 0:04:57.5] } ( 1... c5 { Also good. } ) 2. Nf3');
  expect(continuation(study.root).map((node) => thinkMs(study, node))).toEqual([1000, 4500, 10_000]);
});

test('a first move that was free of the clock has no time', () => {
  const study = readOne('[TimeControl "60+2"] 1. e4 {[%clk 0:01:00]} e5 {[%clk 0:01:00]} 2. Nf3 {[%clk 0:01:00]}');
  expect(continuation(study.root).map((node) => thinkMs(study, node))).toEqual([undefined, undefined, 2000]);
});

test('random games survive writing and reading', () => {
  for (let seed = 1; seed <= 8; seed++) {
    const line = randomGame(seed, startAt(seed % 2 ? undefined : 'r3k2r/pP4pp/8/8/8/8/Pp4PP/R3K2R b KQkq - 0 20'), 120);
    const root = rootAt(line[0]);
    line.slice(1).reduce(branch, root);
    const study = readOne(writePgn({ tags: new Map(), root }));
    expect([study.root, ...continuation(study.root)].map((node) => node.fen)).toEqual(line.map((ply) => ply.fen));
  }
});

const movetext = (text: string) => must(writePgn(readOne(text)).split('\n\n')[1]).trim();

test.each([
  [
    '1. e4 {[%eval 0.17,22] [%cal Ge2e4] a [%csl Rd4][%own x]}',
    '1. e4 { [%eval 0.17,22] [%cal Ge2e4] a [%csl Rd4][%own x] } *',
  ],
  [
    '1. e4 ± e5∓ 2. Nf3!? +/= Nc6+- 3. Bc4 N = Bc5 –+',
    '1. e4 $16 e5 $17 2. Nf3 $5 $14 Nc6 $18 3. Bc4 $146 $10 Bc5 $19 *',
  ],
  ['{A} 1. {B} e4 {C} 1... {D} e5 2. {E} Nf3', '{ A } 1. { B } e4 { C } 1... { D } e5 2. { E } Nf3 *'],
  ['1. e4 ({A} 1. d4) {B} (1. c4) {C} e5', '1. e4 ( { A } 1. d4 ) ( { B } 1. c4 ) { C } 1... e5 *'],
  ['1. e4 e5 ($142 1... c5) 2. Nf3 ({A} =) *\x1a', '1. e4 e5 ( 1... c5 $142 ) 2. Nf3 $10 { A } *'],
  ['1. e4 -- 2. d4 {A [%clk 0:01:00]} (2. c4) Z0 1-0', '1. e4 -- 2. d4 { A [%clk 0:01:00] } ( 2. c4 ) 2... -- 1-0'],
  ['1. e4 e5 (1... Z0 2. d4) 2. Nf3', '1. e4 e5 ( 1... -- 2. d4 ) 2. Nf3 *'],
  ['1. e4 (1. d4 0000 2. c4) e5', '1. e4 ( 1. d4 -- 2. c4 ) 1... e5 *'],
  [
    '1. e4 f5 2. Qh5+ -- 3. d4 {A [%clk 0:01:00]} (3. c4) Z0 1-0',
    '1. e4 f5 2. Qh5+ { -- 3. d4 A [clk 0:01:00] (3. c4) Z0 } 1-0',
  ],
  ['1. e4 f5 2. Qh5+ (2. Qf3 -- 3. Qh5+ Z0 4. d4) g6', '1. e4 f5 2. Qh5+ ( 2. Qf3 -- 3. Qh5+ { -- 4. d4 } ) 2... g6 *'],
  ['+/= 1. e4', '$14 1. e4 *'],
  ['1. e4 e5 1-0 {A}\n\n{B}', '1. e4 e5 { A B } 1-0'],
  ['1. e4 1-0 {A}\n[Event "Next"] 1. d4', '1. e4 { A } 1-0'],
])('the annotations of %j stay whole and in their places', (text, written) => {
  expect(movetext(text)).toBe(written);
  expect(movetext(written)).toBe(written);
});

test('a comment’s prose, arrows and score are told apart', () => {
  const { root } = readOne(
    'e4 {Go [%cal Ge2e4, Rd2d4] on. [%csl Yd5] [%eval -1.25]} e5 {[%eval #-2]} d4 {[%eval 25,9]}',
  );
  const nodes = continuation(root);
  expect(proseOf(nodes[0]?.comment)).toBe('Go on.');
  expect(shapesOf(must(nodes[0]))).toEqual([
    { orig: 'e2', dest: 'e4', brush: 'green' },
    { orig: 'd2', dest: 'd4', brush: 'red' },
    { orig: 'd5', brush: 'yellow' },
  ]);
  expect(nodes.map(scoreIn)).toEqual([-125, 2 - MATE, undefined]);
});

test('a file is read in the encoding named, or refused', () => {
  const bytes = (encoding: BufferEncoding) => Uint8Array.from(Buffer.from('[White "Réti"]', encoding)).buffer;
  expect(textOf(bytes('utf8'), 'utf-8')).toBe('[White "Réti"]');
  expect(textOf(bytes('utf16le'), 'utf-16')).toBe('[White "Réti"]');
  expect(() => textOf(bytes('latin1'), 'utf-8')).toThrow(/not UTF-8/);
});

test('saved work opens though it is nested deeper than an import may be', () => {
  expect(readSaved(`1. e4 ${'(1. d4 '.repeat(40)}${')'.repeat(40)}`).root.children).toHaveLength(2);
});

test('a saved game opens whatever the length of a tag', () => {
  const annotator = 'A long note. '.repeat(200).trim();
  expect(readSaved(`[Annotator "${annotator}"]\n\n1. e4 *`).tags.get('Annotator')).toBe(annotator);
});
