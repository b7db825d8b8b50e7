// Tells a game as it happens, in sounds and to screen readers. What was there on opening it stays silent.
import { effect, type ReadonlySignal, untracked } from '@preact/signals';
import { COLORS, type Color } from 'chessops/types';
import { useLayoutEffect } from 'preact/hooks';
import type { TimeControl } from '../api/types.ts';
import { type Clock, lowTimeMs, remainingMs } from '../chess/clock.ts';
import { type Line, type Ply, tip } from '../chess/line.ts';
import { spoken } from '../chess/notation.ts';
import { explanation, headline, type Result, SIDE_NAMES } from '../chess/result.ts';
import { announce } from '../shell/notices.ts';
import { playSound, type Sound } from '../shell/sound.ts';

export interface Commented {
  readonly line: ReadonlySignal<Line>;
  readonly result: ReadonlySignal<Result | undefined>;
  readonly clock: ReadonlySignal<Clock | undefined>;
  readonly control: TimeControl | null;
}

export function soundOf({ san = '' }: Ply): Sound {
  if (/[+#]/.test(san)) return 'check';
  if (san.startsWith('O')) return 'castle';
  return san.includes('x') ? 'capture' : 'move';
}

function tellMoves(game: Commented): () => void {
  let told = game.line.peek().length;
  return game.line.subscribe((line) => {
    if (line.length < told) announce('Move taken back.');
    if (line.length > told) playSound(soundOf(tip(line)));
    // After an outage many moves may come at once; the last two say where things stand.
    for (const ply of line.slice(told).slice(-2)) announce(spoken(ply));
    told = line.length;
  });
}

function tellResult(game: Commented, viewer: Color | undefined): () => void {
  let wasOver = !!game.result.peek();
  return game.result.subscribe((result) => {
    if (result && !wasOver) {
      playSound('end');
      announce(`${headline(result, viewer)}. ${explanation(result)}.`);
    }
    wasOver = !!result;
  });
}

function tellLowTime(game: Commented, color: Color): () => void {
  let isTold = false;
  return effect(() => {
    const clock = game.clock.value;
    const control = untracked(() => game.control);
    if (isTold || !control || clock?.running !== color) return;
    const warn = (): void => {
      isTold = true;
      playSound('lowTime');
      announce(`${SIDE_NAMES[color]} is low on time.`);
    };
    const timer = setTimeout(warn, remainingMs(clock, color, performance.now()) - lowTimeMs(control));
    return () => clearTimeout(timer);
  });
}

/** `sides` are those played on this device: one, both or none. */
export function useCommentary(game: Commented, sides: Color | 'both' | undefined): void {
  useLayoutEffect(() => {
    const warned = COLORS.filter((color) => sides === 'both' || sides === color);
    const stops = [
      tellMoves(game),
      tellResult(game, sides === 'both' ? undefined : sides),
      ...warned.map((color) => tellLowTime(game, color)),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [game, sides]);
}
