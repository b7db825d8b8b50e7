// Lets a request wait until the typing pauses.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Loaded } from './lifetime.ts';

const PAUSE_MS = 200;

export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** Keeps the last answer on show until the next has come, so that a list does not blink at each letter. */
export function useSteady<T>(loaded: Loaded<T>): Loaded<T> {
  const last = useRef(loaded);
  if (loaded.value !== undefined || loaded.error) last.current = loaded;
  return last.current;
}
