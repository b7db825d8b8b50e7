// Offline use: registers the service worker, keeps the engine's files, and finds out what is really cached.

import { computed, signal } from '@preact/signals';
import { engineFiles } from '../engine/builds.ts';
import { address } from './location.ts';
import { load, save } from './storage.ts';

/** The service worker serves the engine from this cache; see `vite.config.ts`. */
const ENGINE_CACHE = 'engine';

/** `evicted` is `missing` for a part that was once ready. */
export type Readiness = 'ready' | 'missing' | 'evicted';

/** Browsers allow a service worker only over HTTPS or on localhost. */
export const canWorkOffline = import.meta.env.PROD && 'serviceWorker' in navigator;

export const isOnline = signal(navigator.onLine);
export const isUpdateWaiting = signal(false);
export const installPrompt = signal<(Event & { prompt(): void }) | undefined>(undefined);

async function register(): Promise<void> {
  const registration = await navigator.serviceWorker.register('/sw.js');
  const look = (): void => {
    isUpdateWaiting.value = !!registration.waiting && !!registration.active;
  };
  registration.addEventListener('updatefound', () => registration.installing?.addEventListener('statechange', look));
  look();
  await navigator.serviceWorker.ready;
  await readiness();
  keepEngineWhenIdle();
}

const savesData = (): boolean => !!(navigator as { connection?: { saveData?: boolean } }).connection?.saveData;

/** The download waits for a connection, and does not start during an online game. */
function keepEngineWhenIdle(): void {
  const isFree = computed(() => isOnline.value && !address.value.pathname.startsWith('/game/'));
  // Safari has no idle callbacks.
  const whenIdle = 'requestIdleCallback' in globalThis ? requestIdleCallback : setTimeout;
  isFree.subscribe((free) => free && whenIdle(() => isFree.value && !savesData() && keepEngineOffline()));
}

export function prepareOffline(): void {
  for (const event of ['online', 'offline']) {
    addEventListener(event, () => {
      isOnline.value = navigator.onLine;
    });
  }
  addEventListener('beforeinstallprompt', (event) => {
    installPrompt.value = event as Event & { prompt(): void };
  });
  // If storage is blocked or full, the app works online as before, and `readiness` says what is missing.
  if (!canWorkOffline) return;
  const start = (): void => void register().catch(() => undefined);
  if (document.readyState === 'complete') start();
  else addEventListener('load', start);
}

/** Keeps this version of the engine, and no older one. A failure shows in `readiness`. */
export async function keepEngineOffline(): Promise<void> {
  if (!canWorkOffline) return;
  try {
    const cache = await caches.open(ENGINE_CACHE);
    const kept = (await cache.keys()).map(({ url }) => new URL(url).pathname);
    await cache.addAll(engineFiles().filter((file) => !kept.includes(file)));
    await Promise.all(kept.filter((file) => !file.startsWith(ENGINE_DIR)).map((file) => cache.delete(file)));
    await readiness();
  } catch {
    // The engine runs all the same.
  }
}

async function stateOf(part: string, files: string[], isServed: boolean): Promise<Readiness> {
  const found = await Promise.all(files.map((file) => caches.match(file, { ignoreSearch: true, ignoreVary: true })));
  if (!isServed || !found.every(Boolean)) return load(`cached.${part}`) === files.join() ? 'evicted' : 'missing';
  save(`cached.${part}`, files.join());
  return 'ready';
}

export async function readiness(): Promise<Record<'boards' | 'engine', Readiness>> {
  const isServed = !!(await navigator.serviceWorker.getRegistration())?.active;
  return {
    boards: await stateOf('boards', ['/index.html'], isServed),
    engine: await stateOf('engine', engineFiles(), isServed),
  };
}

/** A worker fills its cache only when it is installed, and a script at another address is installed afresh. */
export async function downloadAgain(): Promise<void> {
  if ((await readiness()).boards !== 'ready') await navigator.serviceWorker.register(`/sw.js?again=${Date.now()}`);
  await keepEngineOffline();
}
