// The address bar as a signal. Plain links move between screens without loading the page again.
import { signal } from '@preact/signals';
import { notice } from './notices.ts';
import { historyState } from './storage.ts';

export const address = signal(new URL(location.href));

export function navigate(path: string, how: 'push' | 'replace' = 'push'): void {
  const isSameScreen = new URL(path, location.href).href === location.href;
  history[`${how}State`](isSameScreen ? historyState() : historyState({}), '', path);
  address.value = new URL(location.href);
  if (notice.value?.href) notice.value = undefined;
  scrollTo(0, 0);
}

/** Reads the query and removes it, so that a reload returns to the work done since, not to its start. */
export function takeQuery(): URLSearchParams {
  const query = new URLSearchParams(location.search);
  history.replaceState(historyState(), '', location.pathname);
  return query;
}

export function followLinks(): void {
  addEventListener('popstate', () => {
    history.replaceState(historyState(), '');
    address.value = new URL(location.href);
  });
  addEventListener('click', (event) => {
    const link = (event.target as Element).closest('a');
    const forAnotherTab = event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || forAnotherTab || link.target || link.hasAttribute('download') || link.origin !== location.origin)
      return;
    event.preventDefault();
    navigate(link.href, link.href === location.href ? 'replace' : 'push');
  });
}
