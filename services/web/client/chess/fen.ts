// Reads a FEN as people paste it, and says which field is wrong when it cannot.

import type { Board } from 'chessops/board';
import { Chess, IllegalSetup, isImpossibleCheck, isStandardMaterial } from 'chessops/chess';
import { InvalidFen, makeFen, parseFen } from 'chessops/fen';
import { SquareSet } from 'chessops/squareSet';
import type { Color, Square } from 'chessops/types';
import { t } from '../language/translate.ts';
import { automaticEnd, type Ply, startAt } from './line.ts';
import { explanation } from './result.ts';

/** Text that cannot be used, with a message for whoever typed it. */
export class InputError extends Error {}

const PROBLEMS = {
  [InvalidFen.Board]: 'fen.board',
  [InvalidFen.Pockets]: 'fen.board',
  [InvalidFen.Turn]: 'fen.turn',
  [InvalidFen.Castling]: 'fen.castling',
  [InvalidFen.EpSquare]: 'fen.en-passant',
  [InvalidFen.Halfmoves]: 'fen.halfmoves',
  [InvalidFen.Fullmoves]: 'fen.fullmoves',
  [IllegalSetup.Empty]: 'fen.empty',
  [IllegalSetup.Kings]: 'fen.kings',
  [IllegalSetup.OppositeCheck]: 'fen.opposite-check',
  [IllegalSetup.PawnsOnBackrank]: 'fen.pawns',
} as const;

function refuse(error: Error): never {
  throw new InputError(t(PROBLEMS[error.message as keyof typeof PROBLEMS] ?? 'fen.fields'));
}

/** The rooks that stand at home, as their king does. chessops would read any other right as Chess960's. */
export function possibleCastling(board: Board): SquareSet {
  const rooksOf = (color: Color, home: Square): SquareSet =>
    board.kingOf(color) === home ? board.pieces(color, 'rook').intersect(SquareSet.backrank(color)) : SquareSet.empty();
  return rooksOf('white', 4).union(rooksOf('black', 60)).intersect(SquareSet.corners());
}

export function readFen(text: string): Ply {
  const tidy = text
    .replace(/[–—−]/g, '-')
    .replace(/^[\s"'“]+|[\s"'”]+$/g, '')
    .replace(/\s[WB](?=\s|$)/, (side) => side.toLowerCase());
  const setup = parseFen(tidy).unwrap((parsed) => parsed, refuse);
  if (setup.pockets) throw new InputError(t('fen.board'));
  const castlingRights = setup.castlingRights.intersect(possibleCastling(setup.board));
  const position = Chess.fromSetup({ ...setup, castlingRights }).unwrap((ok) => ok, refuse);
  if (!isStandardMaterial(position)) throw new InputError(t('fen.material'));
  if (isImpossibleCheck(position)) throw new InputError(t('fen.impossible-check'));
  return startAt(makeFen(position.toSetup()));
}

/** A position from which a game can be played. Blank text means the usual one. */
export function readStartingFen(text: string): Ply {
  const start = text.trim() ? readFen(text) : startAt();
  const end = automaticEnd([start]);
  if (end) throw new InputError(t('fen.over', { why: explanation(end) }));
  return start;
}
