// Reads evidence, and again for as long as some of its games wait for an analyst.
import { useEffect } from 'preact/hooks';
import { get } from '../api/http.ts';
import { useCurrent } from '../online/current.ts';
import type { Loaded } from '../ui/lifetime.ts';

const REFRESH_MS = 3000;

export function useEvidence<T extends { waiting_games: number }>(route: string): Loaded<T> {
  const loaded = useCurrent(route, () => get<T>(route));
  const { value, error, reload } = loaded;
  useEffect(() => {
    const timer = value?.waiting_games ? setTimeout(() => document.hidden || reload(), REFRESH_MS) : undefined;
    return () => clearTimeout(timer);
  }, [value, error, reload]);
  return loaded;
}
