// What the browser remembers. When its storage is full or blocked, values go into the tab's history entry instead,
// which outlives a reload, so that a running game and a guest's seat are not lost.
import { type Signal, signal } from '@preact/signals';

/** `browser` is shared by all tabs and lasts; `tab` lasts until this tab is closed. */
type Scope = 'browser' | 'tab';

const PREFIX = 'flagfall.';

const spilled: Record<string, string | undefined> = history.state?.spilled ?? {};

export const storageFailed = signal(false);

const area = (scope: Scope): Storage => (scope === 'tab' ? sessionStorage : localStorage);

/** The state that each of this tab's history entries must carry. `view` is by default the present entry's. */
export const historyState = (view: object = history.state?.view): object => ({ spilled, view });

export function load<T>(key: string, scope: Scope = 'browser'): T | undefined {
  try {
    return JSON.parse(spilled[key] ?? area(scope).getItem(PREFIX + key) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` forgets the key. */
export function save(key: string, value: unknown, scope: Scope = 'browser'): void {
  const text = JSON.stringify(value ?? null);
  try {
    if (value === undefined) area(scope).removeItem(PREFIX + key);
    else area(scope).setItem(PREFIX + key, text);
    if (spilled[key] === undefined) return;
    delete spilled[key];
  } catch {
    spilled[key] = text;
    storageFailed.value = true;
  }
  history.replaceState(historyState(), '');
}

/** Every key that has a value for this browser. */
export function storedKeys(): string[] {
  const keys = new Set(Object.keys(spilled));
  try {
    for (const name of Object.keys(localStorage)) if (name.startsWith(PREFIX)) keys.add(name.slice(PREFIX.length));
  } catch {
    // Blocked storage holds nothing.
  }
  return [...keys];
}

/** Calls `onChange` whenever another tab may have changed the key. Returns the way to stop. */
export function watch(key: string, onChange: () => void): () => void {
  const stop = new AbortController();
  const options = { signal: stop.signal };
  // An event without a key says that the whole storage was cleared.
  addEventListener('storage', (event) => [null, PREFIX + key].includes(event.key) && onChange(), options);
  // A page that was parked for the Back button has heard nothing meanwhile.
  addEventListener('pageshow', (event) => event.persisted && onChange(), options);
  return () => stop.abort();
}

/** A record of choices that all tabs share. Fields that an older version did not save get their defaults. */
export function remembered<T extends object>(key: string, defaults: T): [Signal<T>, (change: Partial<T>) => void] {
  const stored = (): T => ({ ...defaults, ...load<T>(key) });
  const choices = signal(stored());
  watch(key, () => {
    choices.value = stored();
  });
  const change = (changed: Partial<T>): void => {
    const next = { ...stored(), ...changed };
    save(key, next);
    choices.value = next;
  };
  return [choices, change];
}
