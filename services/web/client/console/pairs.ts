// Pairs that are picked in the page. They are one list of seats: White and Black of each board, and last the bye.

export function shuffled<T>(players: readonly T[], random: () => number = Math.random): T[] {
  return players
    .map((player) => ({ player, lot: random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ player }) => player);
}

/** Neighbours meet. The higher has White on every other board, and the lowest has the bye. */
export function byRating<T>(players: readonly T[], ratingOf: (player: T) => number): T[] {
  const ranked = players.toSorted((a, b) => ratingOf(b) - ratingOf(a));
  return boardsOf(ranked).flatMap((board, index) => (index % 2 ? board.toReversed() : board));
}

export const boardsOf = <T>(seats: readonly T[]): T[][] =>
  Array.from({ length: Math.ceil(seats.length / 2) }, (_, board) => seats.slice(2 * board, 2 * board + 2));

export const swapped = <T>(seats: readonly T[], one: T, other: T): T[] =>
  seats.map((seated) => (seated === one ? other : seated === other ? one : seated));

/** The last player takes the empty seat, so that the other boards stay as they are. */
export const without = <T>(seats: readonly T[], absent: T): T[] =>
  swapped(seats, absent, seats.at(-1) ?? absent).slice(0, -1);

export function pairingList(names: readonly string[]): string {
  const cell = (name = 'bye'): string => `"${name.replaceAll('"', '""')}"`;
  return ['White,Black', ...boardsOf(names).map(([white, black]) => `${cell(white)},${cell(black)}`)].join('\n');
}
