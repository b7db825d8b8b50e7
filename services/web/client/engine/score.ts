// An engine's verdict on a position, as one number.

/** Centipawns. Mate in n moves is `MATE - n`, and being mated its negative, so scores compare and negate plainly. */
export type Score = number;

export const MATE = 100_000;

export const isMate = (score: Score): boolean => Math.abs(score) > MATE - 1000;

export function scoreText(score: Score): string {
  if (Math.abs(score) === MATE) return score > 0 ? '1–0' : '0–1';
  const size = isMate(score) ? `M${MATE - Math.abs(score)}` : (Math.abs(score) / 100).toFixed(1);
  return size === '0.0' ? size : `${score > 0 ? '+' : '−'}${size}`;
}

/** From 0 to 100, by Lichess's published fit to the results of real games. */
export const winPercent = (score: Score): number =>
  100 / (1 + Math.exp(-0.00368208 * Math.max(-1500, Math.min(1500, score))));
