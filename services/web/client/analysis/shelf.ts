// The analyses that this browser keeps. Each has a key of its own, so tabs that work on different ones never collide.
import type { Color } from 'chessops/types';
import { randomId } from '../api/identity.ts';
import { load, save, storedKeys } from '../shell/storage.ts';
import type { Findings } from './judgement.ts';

export const MAX_ANALYSES = 100;
/** Of all analyses together. The rest of a browser's allowance is for games and tokens. */
const MAX_CHARACTERS = 2_200_000;

/** An analysis as it is saved. Fields may be added, never changed: saved work must survive updates. */
export interface Saved {
  readonly pgn: string;
  readonly side: Color;
  /** The review. */
  readonly findings?: Findings;
  readonly savedAtMs?: number;
  /** A game or position that was only looked at. The oldest of these give way when the shelf is full. */
  readonly isUntouched?: boolean;
}

export interface Shelved extends Saved {
  readonly key: string;
}

export const newKey = (): string => `analysis.${randomId()}`;

/** Newest first. Version 0.1 kept its one analysis under the bare key. */
export function shelved(): Shelved[] {
  return storedKeys()
    .filter((key) => /^analysis(\.|$)/.test(key))
    .flatMap((key) => {
      const saved = load<Saved>(key);
      return saved ? { ...saved, key } : [];
    })
    .sort((a, b) => (b.savedAtMs ?? 0) - (a.savedAtMs ?? 0));
}

const fits = (all: readonly Saved[]): boolean =>
  all.length <= MAX_ANALYSES && JSON.stringify(all).length <= MAX_CHARACTERS;

/** Returns whether there was room. An analysis that is on the shelf already always has room. */
export function shelve(key: string, saved: Saved): boolean {
  if (!load(key)) {
    const others = shelved();
    const kept = [saved, ...others.filter((other) => !other.isUntouched)];
    if (!fits(kept)) return false;
    const untouched = others.filter((other) => other.isUntouched);
    while (!fits([...kept, ...untouched])) discard(untouched.pop()?.key ?? '');
  }
  save(key, saved);
  return true;
}

export const discard = (key: string): void => save(key, undefined);
