// A bot's settings. The presets, the level slider and the tuning form all fill the same ones.

export interface Strength {
  readonly skill: number;
  /** Takes the place of `skill` when set. */
  readonly elo?: number;
  readonly searchMs: number;
  readonly depth?: number;
  readonly hashMb: number;
  /** How many of its best moves it weighs in the opening. */
  readonly lines: number;
  /** It values a draw at minus this many centipawns. */
  readonly contempt: number;
  readonly leastDelayMs: number;
  /** The chance that it plays what looks natural without checking the reply, as a beginner does. */
  readonly oversight: number;
}

export interface Pace {
  readonly minMs: number;
  readonly maxMs: number;
  readonly longChance: number;
  readonly longMs: number;
  readonly quickWhenForced: boolean;
}

export interface Bot {
  readonly name: string;
  readonly strength: Strength;
  readonly pace: Pace;
}

export const MAX_SKILL = 20;

export const linesAt = ({ skill, elo }: Pick<Strength, 'skill' | 'elo'>): number =>
  skill === MAX_SKILL && !elo ? 1 : 4;

const preset = (skill: number): Strength => ({
  skill,
  searchMs: 300,
  hashMb: 16,
  lines: linesAt({ skill }),
  contempt: 0,
  leastDelayMs: 0,
  oversight: 0,
});

export const PRESETS = { Casual: preset(0), Club: preset(6), Expert: preset(14) };

const pace = (minMs: number, maxMs: number, longChance = 0, longMs = 0): Pace => ({
  minMs,
  maxMs,
  longChance,
  longMs,
  quickWhenForced: true,
});

export const PACES = {
  Instant: pace(0, 0),
  Quick: pace(500, 700),
  Natural: pace(2000, 5000, 0.15, 3000),
  Relaxed: pace(4000, 8000, 0.2, 4000),
};

export const DEFAULT_BOT: Bot = { name: 'Casual', strength: PRESETS.Casual, pace: PACES.Natural };

export function strengthAt(level: number): Strength {
  const s = 1 / (1 + Math.exp((10 - level) / 5));
  const t = (level - 1) / 19;
  return {
    skill: Math.round(20 * s),
    contempt: Math.round(200 * s - 100),
    depth: Math.round(1 + 14 * t ** 1.4),
    searchMs: Math.round(100 + 1700 * t ** 1.5),
    lines: 5 - Math.floor((level - 1) / 4),
    leastDelayMs: Math.round(400 * (1 - t)),
    hashMb: 16,
    // Even at depth 1 Stockfish rarely leaves a piece hanging, which is more than a child can beat.
    oversight: (Math.max(0, 7 - level) * 10) / 100,
  };
}
