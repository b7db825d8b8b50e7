// Reads a FEN as people paste it, and says which field is wrong when it cannot.
import { Chess, IllegalSetup, isImpossibleCheck, isStandardMaterial } from 'chessops/chess';
import { InvalidFen, makeFen, parseFen } from 'chessops/fen';
import type { Setup } from 'chessops/setup';
import { SquareSet } from 'chessops/squareSet';
import { automaticEnd, type Ply, startAt } from './line.ts';
import { explanation } from './result.ts';

/** Text that cannot be used, with a message for whoever typed it. */
export class InputError extends Error {}

const BAD_BOARD = 'The FEN’s first field must be eight ranks of eight squares, separated by slashes.';
const PROBLEMS: Record<string, string> = {
  [InvalidFen.Board]: BAD_BOARD,
  [InvalidFen.Pockets]: BAD_BOARD,
  [InvalidFen.Turn]: 'The FEN’s second field, the side to move, must be w or b.',
  [InvalidFen.Castling]: 'The FEN’s third field, castling, must be letters out of KQkq, or a dash.',
  [InvalidFen.EpSquare]: 'The FEN’s fourth field, en passant, must be a square or a dash.',
  [InvalidFen.Halfmoves]: 'The FEN’s fifth field, the halfmove clock, must be a number.',
  [InvalidFen.Fullmoves]: 'The FEN’s sixth field, the move number, must be a number.',
  [IllegalSetup.Empty]: 'The board is empty.',
  [IllegalSetup.Kings]: 'Each side needs exactly one king.',
  [IllegalSetup.OppositeCheck]: 'The side that is not to move is in check.',
  [IllegalSetup.PawnsOnBackrank]: 'A pawn stands on the first or last rank.',
};

function refuse(error: Error): never {
  throw new InputError(PROBLEMS[error.message] ?? 'A FEN has at most six fields.');
}

/** chessops would read the rights of a displaced king or rook as Chess960's. */
function possibleCastling({ board, castlingRights }: Setup): SquareSet {
  let rights = SquareSet.empty();
  if (board.kingOf('white') === 4) rights = rights.with(0).with(7);
  if (board.kingOf('black') === 60) rights = rights.with(56).with(63);
  return rights.intersect(castlingRights);
}

export function readFen(text: string): Ply {
  const tidy = text
    .replace(/[–—−]/g, '-')
    .replace(/^[\s"'“]+|[\s"'”]+$/g, '')
    .replace(/\s[WB](?=\s|$)/, (side) => side.toLowerCase());
  const setup = parseFen(tidy).unwrap((parsed) => parsed, refuse);
  if (setup.pockets) throw new InputError(BAD_BOARD);
  const position = Chess.fromSetup({ ...setup, castlingRights: possibleCastling(setup) }).unwrap((ok) => ok, refuse);
  if (!isStandardMaterial(position)) throw new InputError('One side has more pieces than promotions could give it.');
  if (isImpossibleCheck(position)) throw new InputError('No move could have given this check.');
  return startAt(makeFen(position.toSetup()));
}

/** A position from which a game can be played. Blank text means the usual one. */
export function readStartingFen(text: string): Ply {
  const start = text.trim() ? readFen(text) : startAt();
  const end = automaticEnd([start]);
  if (end) throw new InputError(`That game is already over: ${explanation(end).toLowerCase()}.`);
  return start;
}
