// The form for a new tournament as plain data, and the request that it makes.
import { checkLine } from '../api/checks.ts';
import { Refusal } from '../api/refusal.ts';
import type { Api, TimeControl } from '../api/types.ts';
import { timeControl } from '../chess/clock.ts';
import type { Variant } from '../chess/variants.ts';
import { t } from '../language/translate.ts';
import type { RatingRange } from '../lobby/rating-range.tsx';

export const MAX_NAME = 100;
/** Of an entry code, and of a team's or a player's name. */
export const MAX_LABEL = 60;
export const MAX_ROUNDS = 99;

export const BLANK = {
  name: '',
  system: 'swiss' as Api['Tournament']['system'],
  over_the_board: false,
  time_control: timeControl(5, 3) as TimeControl,
  rounds: '5',
  matchRounds: '1',
  double: false,
  duration_s: 3600,
  home: '',
  away: '',
  /** As a `datetime-local` field gives it. */
  startsAt: '',
  repeat_weekly: false,
  variant: 'standard' as Variant,
  mode: 'casual' as Api['Mode'],
  /** With 0 the arbiter starts each round. */
  pause_s: 0,
  /** Without it, the server's for that system. */
  no_show_s: undefined as number | undefined,
  tie_breaks: [] as string[],
  broadcast_delay_s: 0,
  range: {} as RatingRange,
  entry_code: '',
  group: '',
  check_in: false,
  accelerated: false,
  simultaneous: false,
};

export type Draft = typeof BLANK;

/** Also in the digits of an Arabic or a Persian keyboard. */
export function checkCount(field: string, text: string, least: number, most: number): number {
  const digits = text
    .normalize('NFKC')
    .trim()
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16));
  const count = Number(digits);
  if (/^\d+$/.test(digits) && count >= least && count <= most) return count;
  throw new Refusal(t('tournament.whole-number', { least, most }), field);
}

export const checkRating = (text: string): number | undefined =>
  text.trim() ? checkCount('rating', text, 400, 3200) : undefined;

export function checkStart(text: string, nowMs: number): number | undefined {
  if (!text) return undefined;
  const ms = new Date(text).getTime();
  if (ms > nowMs) return ms;
  throw new Refusal(t('tournament.in-the-past'), 'starts_at_ms');
}

/** The reverse of `checkStart`. */
export const startField = (ms: number): string =>
  new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

export const isOverTheBoard = (draft: Draft): boolean => draft.over_the_board && draft.system !== 'arena';

export const hasTieBreaks = ({ system }: Draft): boolean => system === 'swiss' || system === 'round_robin';

function checkTeams({ home, away }: Draft): string[] {
  const teams = [checkLine('home', home, 1, MAX_LABEL), checkLine('away', away, 1, MAX_LABEL)];
  if (teams[0]?.toLowerCase() === teams[1]?.toLowerCase()) throw new Refusal(t('tournament.same-teams'), 'away');
  return teams;
}

/** Leaves out what the form has hidden, so that a choice made for another system does no harm. */
export function requestOf(draft: Draft, nowMs: number): Api['TournamentRequest'] {
  const { system, time_control, mode, variant, no_show_s, broadcast_delay_s, simultaneous } = draft;
  const name = checkLine('name', draft.name, 1, MAX_NAME);
  const ofSystem = {
    swiss: () => ({ rounds: checkCount('rounds', draft.rounds, 1, MAX_ROUNDS), accelerated: draft.accelerated }),
    round_robin: () => ({ double: draft.double }),
    knockout: () => ({}),
    arena: () => ({ duration_s: draft.duration_s }),
    team_match: () => ({ teams: checkTeams(draft), rounds: checkCount('rounds', draft.matchRounds, 1, MAX_ROUNDS) }),
  }[system]();
  const starts_at_ms = checkStart(draft.startsAt, nowMs);
  return {
    name,
    system,
    variant,
    ...ofSystem,
    ...(isOverTheBoard(draft)
      ? { over_the_board: true, time_control: null }
      : { time_control, mode, free_first_move: true, no_show_s, broadcast_delay_s, simultaneous }),
    ...(starts_at_ms && { starts_at_ms, repeat_weekly: draft.repeat_weekly }),
    ...(system !== 'arena' && draft.pause_s > 0 && { pause_s: draft.pause_s }),
    ...(system !== 'arena' && { check_in: draft.check_in }),
    ...(hasTieBreaks(draft) && draft.tie_breaks.length > 0 && { tie_breaks: draft.tie_breaks }),
    ...draft.range,
    ...(draft.group && { group: draft.group }),
    entry_code: checkLine('entry_code', draft.entry_code, 0, MAX_LABEL) || undefined,
  };
}
