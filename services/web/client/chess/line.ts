// A game as a list of positions, and the rules that end one. The server has the same rules; a test compares them.
import { Chess, castlingSide, normalizeMove, type Position } from 'chessops/chess';
import { INITIAL_FEN, makeFen, parseFen } from 'chessops/fen';
import { makeSanAndPlay } from 'chessops/san';
import { SquareSet } from 'chessops/squareSet';
import { type Color, isDrop, type Move, ROLES } from 'chessops/types';
import { kingCastlesTo, makeUci, opposite, parseUci } from 'chessops/util';
import { type Result, win } from './result.ts';
import type { Variant } from './variants.ts';

/** A position and the move that led to it. The first of a line has no move. */
export interface Ply {
  readonly variant: Variant;
  readonly position: Position;
  readonly fen: string;
  readonly before?: Position;
  readonly uci?: string;
  readonly san?: string;
}

export type Line<P extends Ply = Ply> = readonly [P, ...P[]];

export const tip = <P extends Ply>(line: Line<P>): P => line.at(-1) ?? line[0];

export const upTo = <P extends Ply>(line: Line<P>, index: number): Line<P> => [line[0], ...line.slice(1, index + 1)];

export const movesOf = (line: Line): string[] => line.flatMap((ply) => ply.uci ?? []);

/** The part of a FEN that decides whether two positions are the same: all but its two counters. */
export const positionKey = (fen: string): string => fen.replace(/ \d+ \d+$/, '');

export const plyAt = (variant: Variant, position: Position): Ply => ({
  variant,
  position,
  fen: makeFen(position.toSetup()),
});

/** For a FEN of standard chess that is known to be good. Text from a person goes through `readFen`. */
export const startAt = (fen: string = INITIAL_FEN): Ply =>
  plyAt('standard', Chess.fromSetup(parseFen(fen).unwrap()).unwrap());

/** As the server reports it: castling is the king's two steps, but in Chess960 the king takes its rook. */
export function uciOf({ variant, position }: Ply, move: Move): string {
  const side = castlingSide(position, move);
  if (!side || isDrop(move)) return makeUci(move);
  if (variant === 'chess960') return makeUci(normalizeMove(position, move));
  return makeUci({ from: move.from, to: kingCastlesTo(position.turn, side) });
}

/** The position after a move, if the move is legal. */
export function after(ply: Ply, uci: string): Ply | undefined {
  const before = ply.position;
  const written = parseUci(uci);
  if (!written || !before.isLegal(written)) return undefined;
  const move = normalizeMove(before, written);
  // chessops takes a king’s step onto any piece of its own, such as e1e2, for castling.
  const isTwoSteps = /^e([18])[cg]\1$/.test(uci) && SquareSet.corners().has(move.to);
  if (move.to !== written.to && !isTwoSteps) return undefined;
  const position = before.clone();
  const san = makeSanAndPlay(position, move);
  return { ...plyAt(ply.variant, position), before, uci: uciOf(ply, move), san };
}

/** The null move's UCI. Only an imported analysis has one, with which its author shows a threat. */
export const PASS = '0000';

/** Plays moves until one is illegal. */
export function replay({ variant, position, fen }: Ply, moves: readonly string[]): Line {
  const line: [Ply, ...Ply[]] = [{ variant, position, fen }];
  for (const uci of moves) {
    const next = after(tip(line), uci);
    if (!next) break;
    line.push(next);
  }
  return line;
}

export function legalMoves(ply: Ply): string[] {
  const { position } = ply;
  const promotions = [...(ply.variant === 'antichess' ? 'qrbnk' : 'qrbn')];
  const moves = [...position.allDests()].flatMap(([from, targets]) =>
    [...targets].flatMap((to) => {
      const uci = uciOf(ply, { from, to });
      return position.board.pawn.has(from) && /[18]$/.test(uci) ? promotions.map((role) => uci + role) : uci;
    }),
  );
  const drops = [...position.dropDests()].flatMap((to) => ROLES.map((role) => ({ role, to })));
  return [...moves, ...drops.filter((drop) => position.isLegal(drop)).map(makeUci)];
}

/** How often the last position has stood on the board. */
export function occurrences(line: Line): number {
  const key = `${positionKey(tip(line).fen)} `;
  return line.filter((ply) => ply.fen.startsWith(key)).length;
}

function ending(line: Line): Result | undefined {
  const { position, variant } = tip(line);
  const outcome = position.variantOutcome();
  if (outcome) return outcome.winner ? win(outcome.winner, 'variant_end') : { status: 'draw', reason: 'variant_end' };
  if (position.isCheckmate()) return win(opposite(position.turn), 'checkmate');
  if (position.isStalemate()) return { status: 'draw', reason: 'stalemate' };
  if (position.isInsufficientMaterial()) return { status: 'draw', reason: 'insufficient_material' };
  if (occurrences(line) >= 3) return { status: 'draw', reason: 'threefold' };
  if (position.halfmoves >= 100 && variant !== 'crazyhouse') return { status: 'draw', reason: 'fifty_moves' };
  return undefined;
}

export function automaticEnd(line: Line): Result | undefined {
  const result = ending(line);
  return result && { ...result, variant: line[0].variant };
}

export function flagFall({ position, variant }: Ply, flagged: Color): Result {
  const other = opposite(flagged);
  return position.hasInsufficientMaterial(other)
    ? { status: 'draw', reason: 'timeout_vs_insufficient_material', variant }
    : win(other, 'timeout');
}

/** Who made the move that led here. */
export const moverOf = (ply: Ply): Color => opposite(ply.position.turn);

/** The number of the move that led here, as a score sheet counts. */
export const numberOf = (ply: Ply): number => ply.position.fullmoves - (moverOf(ply) === 'black' ? 1 : 0);

export const numberLabel = (ply: Ply): string => `${numberOf(ply)}${moverOf(ply) === 'white' ? '.' : '…'}`;

/** Moves from a position, as print has them. */
export const lineText = (from: Ply, moves: readonly string[]): string =>
  replay(from, moves)
    .slice(1)
    .map((ply, index) => (index === 0 || moverOf(ply) === 'white' ? `${numberLabel(ply)} ${ply.san}` : ply.san))
    .join(' ');
