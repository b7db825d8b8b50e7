// How a player's ratings are put.
import type { Api, Speed } from '../api/types.ts';
import { SPEEDS } from '../chess/clock.ts';

export const ratingText = ({ rating, provisional }: { rating: number; provisional: boolean }): string =>
  `${rating}${provisional ? '?' : ''}`;

export const favouriteSpeed = ({ ratings }: Api['Profile']): Speed =>
  SPEEDS.reduce((most, speed) => (ratings[speed].games > ratings[most].games ? speed : most), 'blitz');
