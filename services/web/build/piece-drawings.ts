// flagfall's own piece sets, as SVG paths on a square of 100 units.
import type { Role } from 'chessops';

export interface Drawing {
  /** The silhouette. Its parts may overlap: the outline is painted beneath them. */
  body: string;
  shade?: string;
  /** Lines drawn on top, in a colour that contrasts with the body. */
  marks?: string;
}

const ball = (x: number, y: number, r: number): string => `M${x - r} ${y}a${r} ${r} 0 1 1 0 .01z`;
const FOOT = 'M31 75h38q8 0 8 8v3H23v-3q0-8 8-8z';
const SEAM = 'M35 75h30';

/** Round and soft, like pieces turned from wood. */
export const PEBBLE: Record<Role, Drawing> = {
  pawn: {
    body: `${ball(50, 35, 12)}M40 46h20a4 4 0 0 1 0 8h-3q1 15 9 22q6 2 6 8v2H28v-2q0-6 6-8q8-7 9-22h-3a4 4 0 0 1 0-8z`,
  },
  rook: {
    body: `M28 20h10v8h7v-8h10v8h7v-8h10v15q0 5-8 8l4 33H32l4-33q-8-3-8-8z${FOOT}`,
    marks: `M40 43h20${SEAM}`,
  },
  knight: {
    body: `M45 13l8 8c19 4 24 28 18 55H32c0-14 14-17 17-30c-5 5-11 5-15 9c-7 6-18-2-13-9l15-19q2-3 6-4z${FOOT}`,
    marks: `M41 34l1-1M59 31c6 7 7 19 5 32${SEAM}`,
  },
  bishop: {
    body: `${ball(50, 16, 5)}M50 20c22 17 22 33 9 41q0 9 7 15H34q7-6 7-15c-13-8-13-24 9-41z${FOOT}`,
    marks: `M56 35l-7 12M44 61h12${SEAM}`,
  },
  queen: {
    body:
      `${ball(18, 32, 5)}${ball(38, 19, 5)}${ball(62, 19, 5)}${ball(82, 32, 5)}` +
      `M18 33l17 17l3-30l12 27l12-27l3 30l17-17l-13 33l-2 10H33l-2-10z${FOOT}`,
    marks: `M36 65q14-4 28 0${SEAM}`,
  },
  king: {
    body: `M47 10h6v7h7v6h-7v13c14-11 32-3 28 12c-2 9-12 13-14 28H33c-2-15-12-19-14-28c-4-15 14-23 28-12V23h-7v-6h7z${FOOT}`,
    marks: `M50 42v15M36 65q14-4 28 0${SEAM}`,
  },
};

const PLINTH = 'M28 77h44l4 9H24z';
const PLINTH_SHADE = 'M50 77h22l4 9H50z';

/** Straight cuts, lit from the left. */
export const FACET: Record<Role, Drawing> = {
  pawn: {
    body: 'M50 24l12 7v13l-7 5l9 28h4l4 9H28l4-9h4l9-28l-7-5V31z',
    shade: 'M50 24l12 7v13l-7 5l9 28h4l4 9H50z',
  },
  rook: {
    body: `M28 20h10v9h7v-9h10v9h7v-9h10v17l-8 7l3 34H33l3-34l-8-7z${PLINTH}`,
    shade: `M50 20h5v9h7v-9h10v17l-8 7l3 33H50z${PLINTH_SHADE}`,
  },
  knight: {
    body: `M46 13l8 9l14 8l7 20l-6 28H31l5-14l14-18l-20 11l-11-10l17-21l6-3z${PLINTH}`,
    shade: `M54 22l14 8l7 20l-6 27H50l9-30z${PLINTH_SHADE}`,
    marks: 'M39 36l4-2',
  },
  bishop: {
    body: `M50 13l19 32l-11 16l7 17H35l7-17l-11-16z${PLINTH}`,
    shade: `M50 13l19 32l-11 16l7 16H50z${PLINTH_SHADE}`,
    marks: 'M57 34l-8 13',
  },
  queen: {
    body: `M16 29l17 18l1-28l10 23l6-30l6 30l10-23l1 28l17-18l-17 49H33z${PLINTH}`,
    shade: `M50 12l6 30l10-23l1 28l17-18l-17 48H50z${PLINTH_SHADE}`,
    marks: 'M36 67h28',
  },
  king: {
    body: `M46 10h8v8h8v8h-8v12l18-4l9 12l-15 32H34L19 46l9-12l18 4V26h-8v-8h8z${PLINTH}`,
    shade: `M50 10h4v8h8v8h-8v12l18-4l9 12l-15 31H50z${PLINTH_SHADE}`,
    marks: 'M36 67h28',
  },
};
