// What a screen reads from the server for itself. It is read again whenever it may have changed unseen.
import { useEffect } from 'preact/hooks';
import { type Loaded, useLoaded } from '../ui/lifetime.ts';
import { link } from './link.ts';

/** Calls `action` whenever the player comes back to this tab. Returns the way to stop. */
export function onReturn(action: () => unknown): () => void {
  const stop = new AbortController();
  for (const event of ['focus', 'visibilitychange'])
    addEventListener(event, () => document.hidden || action(), { signal: stop.signal });
  return () => stop.abort();
}

/** `useLoaded`, and again when the tab or a lost connection returns. */
export function useCurrent<T>(key: string, load: () => Promise<T>, refreshMs?: number): Loaded<T> {
  const loaded = useLoaded(key, load, refreshMs);
  const { reload } = loaded;
  const socket = link.value;
  useEffect(() => onReturn(reload), [reload]);
  useEffect(() => {
    let wasLost = false;
    return socket?.state.subscribe((state) => {
      if (wasLost && state === 'open') reload();
      wasLost = state === 'lost';
    });
  }, [socket, reload]);
  return loaded;
}
