// The score against one opponent, across rematches in this tab.
import type { Color } from 'chessops/types';
import { opposite } from 'chessops/util';
import type { Game } from '../api/types.ts';
import { resultOf, winnerOf } from '../chess/result.ts';
import { load, save } from '../shell/storage.ts';

const MAX_GAMES = 200;

interface Series {
  readonly players: string;
  /** This player's points, by game. */
  readonly points: Record<string, number>;
}

export const pointsText = (points: number): string =>
  `${points === 0.5 ? '' : Math.floor(points)}${points % 1 ? '½' : ''}`;

/** Counts `game` once it is over, and returns both sides' points. Another opponent starts a new series. */
export function tally(game: Game, color: Color): { own: number; other: number } {
  const players = `${game[color].id} ${game[opposite(color)].id}`;
  const before = load<Series>('series', 'tab');
  const games = Object.entries(before?.players === players ? before.points : {}).slice(-MAX_GAMES);
  const points = Object.fromEntries(games);
  const result = resultOf(game);
  if (result && result.status !== 'aborted') {
    points[game.game_id] = result.status === 'draw' ? 0.5 : Number(winnerOf(result) === color);
    save('series', { players, points }, 'tab');
  }
  const own = Object.values(points).reduce((sum, each) => sum + each, 0);
  return { own, other: Object.keys(points).length - own };
}
