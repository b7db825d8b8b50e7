// What a screen shows beyond its address: a tab, a page of a list, a half-made position. It lives in the history
// entry, so that Back and a reload return to it, while a link opens the screen afresh.
import { useState } from 'preact/hooks';
import { historyState } from './storage.ts';

export const recall = <T>(name: string): T | undefined => history.state?.view?.[name];

export function retain(name: string, value: unknown): void {
  try {
    history.replaceState(historyState({ ...history.state?.view, [name]: value }), '');
  } catch {
    // Some browsers refuse a burst of changes, as from a held key. The screen goes on, and the next change is kept.
  }
}

/** Like `useState`, for plain data. `name` must be unique on its screen. */
export function useEntryState<T>(name: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall<T>(name) ?? initial);
  const change = (next: T): void => {
    retain(name, next);
    setValue(next);
  };
  return [value, change];
}
