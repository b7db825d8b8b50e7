// The service worker stores the page with its Content-Security-Policy until the next release, and that policy
// forbids every region that has been added since.

/** Gives the stored page the server's present headers, from the next load on. */
export async function renewStoredPolicy(): Promise<void> {
  try {
    for (const name of await caches.keys()) {
      const cache = await caches.open(name);
      for (const key of await cache.keys('/index.html', { ignoreSearch: true, ignoreVary: true })) {
        // The query takes this past the service worker.
        const fresh = await fetch('/index.html?policy', { cache: 'no-store' });
        const stored = await cache.match(key, { ignoreVary: true });
        // Another release's page would name files that this cache lacks.
        if (fresh.ok && (await fresh.clone().text()) === (await stored?.text())) await cache.put(key, fresh);
      }
    }
  } catch {
    // Over plain HTTP nothing is stored. Otherwise the next measurement tries again.
  }
}
