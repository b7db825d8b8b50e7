// Ties state and work to the time that a component is on screen.
import { useCallback, useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { Refusal } from '../api/refusal.ts';
import { messageOf } from '../shell/notices.ts';

/** An object made once, and closed when the component goes. */
export function useOwned<T extends { close(): void }>(make: () => T): T {
  const [owned] = useState(make);
  useLayoutEffect(() => () => owned.close(), [owned]);
  return owned;
}

export interface Loaded<T> {
  readonly value?: T;
  readonly error?: unknown;
  reload(): void;
}

/**
 * Loads when `key`, which stands for all that `load` depends on, changes, and again every `refreshMs` while the tab
 * is visible. A failed refresh keeps the value.
 */
export function useLoaded<T>(key: string, load: () => Promise<T>, refreshMs?: number): Loaded<T> {
  const [state, setState] = useState<{ key: string; value?: T; error?: unknown }>({ key });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    const run = (): void =>
      void load().then(
        (value) => isCurrent && setState({ key, value }),
        (error) => isCurrent && setState((old) => ({ key, value: old.key === key ? old.value : undefined, error })),
      );
    run();
    const timer = refreshMs && setInterval(() => document.hidden || run(), refreshMs);
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [key, attempt, refreshMs]);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return state.key === key ? { ...state, reload } : { reload };
}

export interface Attempt<Field extends string = never> {
  readonly busy: boolean;
  /** A failure that is no one field's. */
  readonly problem?: string;
  readonly at: Partial<Record<Field, Refusal>>;
  run(action: () => unknown): void;
}

/** Runs what a form or button does, and keeps the reason if it fails. `fields` are those that show their own. */
export function useAttempt<Field extends string = never>(...fields: Field[]): Attempt<Field> {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const run = async (action: () => unknown): Promise<void> => {
    setState({ busy: true });
    try {
      await action();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
  };
  const { busy, error } = state;
  const field = fields.find((name) => error instanceof Refusal && error.field === name);
  const at = (field ? { [field]: error } : {}) as Attempt<Field>['at'];
  return { busy, problem: error && !field ? messageOf(error) : undefined, at, run };
}

/** The time of this render. The component renders again after `nextInMs(now)`, unless that is undefined. */
export function useNow(nextInMs: (now: number) => number | undefined): number {
  const [, setTicks] = useState(0);
  const now = performance.now();
  useLayoutEffect(() => {
    const delay = nextInMs(now);
    const timer = delay === undefined ? undefined : setTimeout(() => setTicks((ticks) => ticks + 1), delay);
    return () => clearTimeout(timer);
  });
  return now;
}
