// What a link carries after its `#`, where no server's log sees it.
import { useMemo } from 'preact/hooks';
import { recall, retain } from '../shell/entry-state.ts';
import { address } from '../shell/location.ts';
import { historyState } from '../shell/storage.ts';

/** Takes it out of the address bar. The history entry keeps it, so that a reload does not spoil the link. */
export function useFragment(): string {
  return useMemo(() => {
    const fragment = location.hash.slice(1) || recall<string>('fragment') || '';
    history.replaceState(historyState(), '', location.pathname + location.search);
    retain('fragment', fragment);
    return fragment;
  }, [address.value]);
}
