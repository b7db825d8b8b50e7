// How a game ended, and the words for it.
import type { Color } from 'chessops/types';
import type { Reason, Status } from '../api/types.ts';

export interface Result {
  readonly status: Exclude<Status, 'active'>;
  readonly reason: Reason;
}

export const SIDE_NAMES: Record<Color, string> = { white: 'White', black: 'Black' };

export const win = (winner: Color, reason: Reason): Result => ({ status: `${winner}_won`, reason });

export const resultOf = (game: { status: Status; reason?: Reason | null }): Result | undefined =>
  game.status === 'active' || !game.reason ? undefined : { status: game.status, reason: game.reason };

export function winnerOf({ status }: Result): Color | undefined {
  if (status === 'white_won') return 'white';
  return status === 'black_won' ? 'black' : undefined;
}

export const scoreOf = ({ status }: Result): string =>
  ({ white_won: '1–0', black_won: '0–1', draw: '½–½', aborted: 'Aborted' })[status];

/** The outcome as `viewer` would say it. */
export function headline(result: Result, viewer?: Color): string {
  const winner = winnerOf(result);
  if (!winner) return result.status === 'draw' ? 'Draw' : 'Game aborted';
  if (!viewer) return `${SIDE_NAMES[winner]} wins`;
  return winner === viewer ? 'You won' : 'You lost';
}

export function explanation(result: Result): string {
  const loser = winnerOf(result) === 'white' ? 'Black' : 'White';
  const words: Record<Reason, string> = {
    checkmate: 'Checkmate',
    resign: `${loser} resigned`,
    timeout: `${loser} ran out of time`,
    disconnect_forfeit: result.status === 'draw' ? 'One side left, and the other cannot mate' : `${loser} left`,
    agreement: 'Agreed by both players',
    stalemate: 'Stalemate',
    insufficient_material: 'Neither side can mate',
    threefold: 'Threefold repetition',
    fifty_moves: 'Fifty moves without a capture or pawn move',
    timeout_vs_insufficient_material: 'Out of time, but the other side cannot mate',
    adjudication: 'Decided by an arbiter',
    aborted: 'Called off before both had moved',
    no_first_move: 'The first move did not come in time',
  };
  return words[result.reason];
}
