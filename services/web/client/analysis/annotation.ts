// What an author's marks on a move mean: glyphs, and the arrows and scores inside a comment. A comment is kept as it
// was written, commands and all, so that an export loses nothing; this reads from it what the page can show.
import type { DrawShape } from '@lichess-org/chessground/draw';
import { squaresOf } from '../board/ground.ts';
import { MATE, type Score } from '../engine/score.ts';
import type { Node } from './tree.ts';

/** The spellings of PGN's numeric glyphs. The first of each is the one shown. */
const SIGNS: Record<number, readonly string[]> = {
  1: ['!'],
  2: ['?'],
  3: ['!!'],
  4: ['??'],
  5: ['!?'],
  6: ['?!'],
  7: ['□'],
  10: ['='],
  13: ['∞'],
  14: ['⩲', '+=', '+/='],
  15: ['⩱', '=+', '=/+'],
  16: ['±', '+/-'],
  17: ['∓', '-/+'],
  18: ['+-'],
  19: ['-+'],
  22: ['⨀'],
  32: ['⟳'],
  36: ['↑'],
  40: ['→'],
  44: ['=/∞', '=∞'],
  132: ['⇆'],
  138: ['⊕'],
  140: ['∆'],
  142: ['⌓'],
  146: ['N'],
};
const NAGS = new Map(Object.entries(SIGNS).flatMap(([nag, signs]) => signs.map((sign) => [sign, Number(nag)])));
const LAST_MOVE_NAG = 6;

const BRUSHES: Record<string, string> = { G: 'green', R: 'red', B: 'blue', Y: 'yellow' };
/** As many as are drawn on one position. */
const MAX_SHAPES = 64;

export const nagOf = (sign: string): number | undefined => NAGS.get(sign);

export const signOf = (nag: number): string => SIGNS[nag]?.[0] ?? `$${nag}`;

/** Whether a glyph says how good the move was, rather than how the game stands. */
export const judgesMove = (nag: number): boolean => nag >= 1 && nag <= LAST_MOVE_NAG;

export const proseOf = (comment = ''): string =>
  comment
    .replace(/\[%[^[\]]*\]/g, '')
    .replace(/ +/g, ' ')
    .trim();

export function shapesOf({ comment = '' }: Node): DrawShape[] {
  const lists = comment.match(/\[%c[as]l [^[\]]*\]/g) ?? [];
  const marks = lists.join().match(/\b[A-Z]([a-h][1-8]){1,2}\b/g) ?? [];
  return marks.slice(0, MAX_SHAPES).map((mark) => {
    const [orig, dest] = squaresOf(mark.slice(1));
    return { orig, dest: dest || undefined, brush: BRUSHES[mark.charAt(0)] ?? 'green' };
  });
}

/** A whole number is not shown, because some programs mean pawns by it and others centipawns. */
export function scoreIn({ comment = '' }: Node): Score | undefined {
  const [, mate, pawns] = comment.match(/\[%eval (?:#([-+]?\d{1,3})|([-+]?\d{0,2}\.\d+))[,\s\]]/) ?? [];
  if (Number(mate)) return Math.sign(Number(mate)) * MATE - Number(mate);
  return pawns ? Math.round(100 * Number(pawns)) : undefined;
}
