// Time controls and clocks as values. Time is handed in, and is always `performance.now()`, which no wrong
// wall clock can disturb.

import type { Color } from 'chessops/types';
import type { Speed, TimeControl } from '../api/types.ts';
import { t } from '../language/translate.ts';

export interface Clock {
  readonly white: number;
  readonly black: number;
  readonly running?: Color;
  /** When the two readings were true. */
  readonly at: number;
}

export const SPEEDS: readonly Speed[] = ['bullet', 'blitz', 'rapid', 'classical'];

export const speedName = (speed: Speed): string => t(`chess.speed.${speed}`);

export const remainingMs = (clock: Clock, color: Color, now: number): number =>
  Math.max(0, clock[color] - (clock.running === color ? Math.max(0, now - clock.at) : 0));

export const lowTimeMs = (control: TimeControl): number => Math.min(60_000, Math.max(10_000, control.base_ms / 8));

export function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const two = (value: number): string => String(value).padStart(2, '0');
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${two(minutes % 60)}:${two(seconds % 60)}`;
  return `${minutes}:${two(seconds % 60)}${ms < 10_000 ? `.${Math.floor(ms / 100) % 10}` : ''}`;
}

/** With tenths under ten seconds. */
export const secondsText = (ms: number): string =>
  t('chess.seconds', { seconds: Number((ms / 1000).toFixed(ms < 9950 ? 1 : 0)) });

export const timeControl = (minutes: number, incrementS: number): TimeControl => ({
  base_ms: Math.round(minutes * 60_000),
  increment_ms: Math.round(incrementS * 1000),
});

export function controlText(control: TimeControl | null | undefined): string {
  if (!control) return t('chess.no-clock');
  const base = control.base_ms % 30_000 === 0 ? control.base_ms / 60_000 : `${control.base_ms / 1000}s`;
  return `${base}+${control.increment_ms / 1000}`;
}

export function speedOf(control: TimeControl): Speed {
  const seconds = (control.base_ms + 40 * control.increment_ms) / 1000;
  if (seconds < 180) return 'bullet';
  if (seconds < 480) return 'blitz';
  return seconds < 1500 ? 'rapid' : 'classical';
}
