// What the browser remembers. When its storage is full or blocked, values go into the tab's history entry instead,
// which outlives a reload, so that a running game and a guest's seat are not lost.
import { type Signal, signal } from '@preact/signals';

/** `browser` is shared by all tabs and lasts; `tab` lasts until this tab is closed. */
type Scope = 'browser' | 'tab';

const spilled: Record<string, string | undefined> = history.state?.spilled ?? {};

export const storageFailed = signal(false);

const area = (scope: Scope): Storage => (scope === 'tab' ? sessionStorage : localStorage);

/** The state that each of this tab's history entries must carry. */
export const historyState = (): object => ({ spilled });

export function load<T>(key: string, scope: Scope = 'browser'): T | undefined {
  try {
    return JSON.parse(spilled[key] ?? area(scope).getItem(`flagfall.${key}`) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` forgets the key. */
export function save(key: string, value: unknown, scope: Scope = 'browser'): void {
  const text = JSON.stringify(value ?? null);
  try {
    if (value === undefined) area(scope).removeItem(`flagfall.${key}`);
    else area(scope).setItem(`flagfall.${key}`, text);
    if (spilled[key] === undefined) return;
    delete spilled[key];
  } catch {
    spilled[key] = text;
    storageFailed.value = true;
  }
  history.replaceState(historyState(), '');
}

/** A record of choices that persists. Fields that an older version did not save get their defaults. */
export function remembered<T extends object>(key: string, defaults: T): [Signal<T>, (change: Partial<T>) => void] {
  const choices = signal<T>({ ...defaults, ...load<T>(key) });
  const change = (changed: Partial<T>): void => {
    choices.value = { ...choices.value, ...changed };
    save(key, choices.value);
  };
  return [choices, change];
}
