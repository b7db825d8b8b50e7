// Feeds the page's PGN reader seeded mutations of valid games. PROPTEST_CASES makes it run longer.
import { expect, test } from 'vitest';
import { readGame, readSaved, splitGames } from '../../client/analysis/pgn-reader.ts';
import { writePgn } from '../../client/analysis/pgn-writer.ts';
import { allNodes, type Study } from '../../client/analysis/tree.ts';
import { InputError } from '../../client/chess/fen.ts';
import { must } from '../must.ts';
import { seeded } from '../seeded.ts';

const CASES = Number(process.env.PROPTEST_CASES ?? 300);
const SEEDS = [
  '[Event "Club \\"A\\""]\n[Result "1-0"]\n\n1. e4 { [%clk 0:05:02] } 1... e5 {[%eval 0.2] ok} 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0\n',
  '{A} 1.e4! $14 d5?! (1... {B} c5 (1... e6) 2. c3) 2. e5 f5 ; C\n% D\n3. exf6 e.p. ♞xf6 +/= ½ - ½\n\n1. d4 -- 2. c4 *',
  '[FEN "r3k2r/1P6/8/8/8/8/6p1/R3K2R w KQkq - 0 30"]\r\n30. bxa8(Q)+ Ke7 31. 0-0-0 g2xh1=N 0–1\r\n',
  '[Variant "Crazyhouse"]\n1 e2-e4 d5 2 exd5 Qxd5 3 P@e4 @e5 *',
];
const TOKENS = [
  '[ ] " \\ { } ( ) ; % $1 $999 * 1-0 0-0 1/2 - -- 0000 1. 1... e4 Nf3 O-O b8(Q) e1g1 a1=K N@f3 ! ± N [%clk [%csl',
  '[Event [FEN [Variant [Result "Atomic"] "Chess960"] KQkq [Qq] +1+1 “ ♘ \n \r \n\n \u00a0 \u2028 \ufeff 丁 😀 \ud83d',
  '0 -1 99 9999 99999 4294967296 9007199254740993 1e999 0.0005 __proto__ constructor',
].flatMap((tokens) => tokens.split(' '));

function mutated(seed: number): string {
  const random = seeded(seed);
  const below = (limit: number): number => Math.floor(random() * limit);
  const pick = <T>(items: readonly T[]): T => must(items[below(items.length)]);
  let text = pick(SEEDS);
  for (let left = pick([1, 1, 2, 3, 8]); left > 0; left--) {
    const at = below(text.length + 1);
    const [before, after, other] = [text.slice(0, at), text.slice(at), pick(SEEDS)];
    const endings = [
      pick(TOKENS) + after,
      ` ${pick(TOKENS)} ${after}`,
      after.replace(/\w+/, () => pick(TOKENS)),
      after.slice(1 + below(10)),
      after.slice(0, below(10)).repeat(below(40)) + after,
      other.slice(below(other.length)),
      '',
    ];
    text = before + pick(endings);
  }
  return text;
}

/** Any error but one that the page can show is a fault. */
function unlessRefused<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError && error.message.length < 400) return [];
    throw error;
  }
}

const outline = ({ root }: Study) => allNodes(root).map(({ fen, nags, clockMs }) => [fen, nags, clockMs]);

test(
  'a damaged game is refused in a short sentence, or is saved and opens as it was',
  () => {
    let studies = 0;
    for (let seed = 0; seed < CASES; seed++) {
      const text = mutated(seed);
      expect(() => {
        const games = unlessRefused(() => splitGames(text));
        for (const study of games.flatMap((game) => unlessRefused(() => [readGame(game)]))) {
          const saved = writePgn(study);
          expect(outline(readSaved(saved))).toEqual(outline(study));
          expect(writePgn(readSaved(saved))).toBe(saved);
          studies++;
        }
      }, JSON.stringify(text)).not.toThrow();
    }
    expect(studies).toBeGreaterThan(CASES / 10);
  },
  60_000 + 20 * CASES,
);
