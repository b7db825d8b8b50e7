// A game as a list of positions, and the rules that end one. The server has the same rules; a test compares them.
import { Chess, castlingSide, normalizeMove } from 'chessops/chess';
import { INITIAL_FEN, makeFen, parseFen } from 'chessops/fen';
import { makeSanAndPlay } from 'chessops/san';
import type { Color, NormalMove } from 'chessops/types';
import { kingCastlesTo, makeUci, opposite, parseUci } from 'chessops/util';
import { type Result, win } from './result.ts';

/** A position and the move that led to it. The first of a line has no move. */
export interface Ply {
  readonly position: Chess;
  readonly fen: string;
  readonly uci?: string;
  readonly san?: string;
}

export type Line<P extends Ply = Ply> = readonly [P, ...P[]];

export const tip = <P extends Ply>(line: Line<P>): P => line.at(-1) ?? line[0];

export const upTo = <P extends Ply>(line: Line<P>, index: number): Line<P> => [line[0], ...line.slice(1, index + 1)];

export const movesOf = (line: Line): string[] => line.flatMap((ply) => ply.uci ?? []);

/** The part of a FEN that decides whether two positions are the same. */
export const positionKey = (fen: string): string => fen.split(' ', 4).join(' ');

/** For a FEN that is known to be good. Text from a person goes through `readFen`. */
export function startAt(fen: string = INITIAL_FEN): Ply {
  const position = Chess.fromSetup(parseFen(fen).unwrap()).unwrap();
  return { position, fen: makeFen(position.toSetup()) };
}

/** Castling is written as the king's two steps, as the server reports it. */
export function uciOf(position: Chess, move: NormalMove): string {
  const side = castlingSide(position, move);
  return makeUci(side ? { from: move.from, to: kingCastlesTo(position.turn, side) } : move);
}

/** The position after a move, if the move is legal. */
export function after(ply: Ply, uci: string): Ply | undefined {
  const move = parseUci(uci);
  if (!move || !('from' in move) || !ply.position.isLegal(move)) return undefined;
  // chessops takes a king’s step onto any piece of its own, such as e1e2, for castling.
  const isCastling = castlingSide(ply.position, move) !== undefined;
  if (isCastling && !/^e([18])[acgh]\1$/.test(uci)) return undefined;
  const position = ply.position.clone();
  const san = makeSanAndPlay(position, normalizeMove(position, move));
  return { position, fen: makeFen(position.toSetup()), uci: uciOf(ply.position, move), san };
}

/** Plays moves until one is illegal. */
export function replay(fen: string, moves: readonly string[]): Line {
  const line: [Ply, ...Ply[]] = [startAt(fen)];
  for (const uci of moves) {
    const next = after(tip(line), uci);
    if (!next) break;
    line.push(next);
  }
  return line;
}

export function legalMoves(position: Chess): string[] {
  return [...position.allDests()].flatMap(([from, targets]) =>
    [...targets].flatMap((to) => {
      const uci = uciOf(position, { from, to });
      return position.board.pawn.has(from) && /[18]$/.test(uci) ? [...'qrbn'].map((role) => uci + role) : uci;
    }),
  );
}

/** How often the last position has stood on the board. */
export function occurrences(line: Line): number {
  const key = `${positionKey(tip(line).fen)} `;
  return line.filter((ply) => ply.fen.startsWith(key)).length;
}

export function automaticEnd(line: Line): Result | undefined {
  const { position } = tip(line);
  if (position.isCheckmate()) return win(opposite(position.turn), 'checkmate');
  if (position.isStalemate()) return { status: 'draw', reason: 'stalemate' };
  if (position.isInsufficientMaterial()) return { status: 'draw', reason: 'insufficient_material' };
  if (occurrences(line) >= 3) return { status: 'draw', reason: 'threefold' };
  if (position.halfmoves >= 100) return { status: 'draw', reason: 'fifty_moves' };
  return undefined;
}

export function flagFall(position: Chess, flagged: Color): Result {
  const other = opposite(flagged);
  return position.hasInsufficientMaterial(other)
    ? { status: 'draw', reason: 'timeout_vs_insufficient_material' }
    : win(other, 'timeout');
}

/** Who made the move that led here. */
export const moverOf = (ply: Ply): Color => opposite(ply.position.turn);

/** The number of the move that led here, as a score sheet counts. */
export const numberOf = (ply: Ply): number => ply.position.fullmoves - (moverOf(ply) === 'black' ? 1 : 0);

export const numberLabel = (ply: Ply): string => `${numberOf(ply)}${moverOf(ply) === 'white' ? '.' : '…'}`;

/** Moves from a position, as print has them. */
export const lineText = (fen: string, moves: readonly string[]): string =>
  replay(fen, moves)
    .slice(1)
    .map((ply, index) => (index === 0 || moverOf(ply) === 'white' ? `${numberLabel(ply)} ${ply.san}` : ply.san))
    .join(' ');
