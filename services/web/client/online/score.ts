// The score between the two players of a game.
import type { Color } from 'chessops/types';
import { opposite } from 'chessops/util';
import { useEffect, useRef } from 'preact/hooks';
import { get, path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import { resultOf, winnerOf } from '../chess/result.ts';
import { useCurrent } from './current.ts';

export const pointsText = (points: number): string =>
  `${points === 0.5 ? '' : Math.floor(points)}${points % 1 ? '½' : ''}`;

/** The server's count of their earlier games, and `game` once it is over. */
export function useScore(game: Game, color: Color): { own: number; other: number } | undefined {
  const { game_id, status } = game;
  const { value: before, reload } = useCurrent(game_id, () => get<Api['Score']>(path`/chess/games/${game_id}/score`));
  // An earlier game may have ended during this one.
  const firstStatus = useRef(status);
  useEffect(() => {
    if (status !== firstStatus.current) reload();
  }, [status, reload]);
  const result = resultOf(game);
  const points = (side: Color): number => (status === 'draw' ? 0.5 : Number(!!result && winnerOf(result) === side));
  return before && { own: before[color] + points(color), other: before[opposite(color)] + points(opposite(color)) };
}
