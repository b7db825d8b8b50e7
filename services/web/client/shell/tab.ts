// What a screen asks of the browser tab around it: its title and icon, shortcuts, and a screen that stays on.
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { site } from './site.ts';

export function useTitle(title: string, yourTurn = false): void {
  const { name } = site.value;
  useEffect(() => {
    document.title = `${yourTurn ? 'Your turn · ' : ''}${title} · ${name}`;
    document.querySelector('link[rel=icon]')?.setAttribute('href', yourTurn ? '/icon-turn.svg' : '/icon.svg');
  }, [title, yourTurn, name]);
}

/** Keys that act anywhere on the screen, except while the player types or a dialog is open. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = latest.current[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
      if (!action || isTaken || (event.target as Element).closest('input, textarea, select, dialog')) return;
      // Escape clears whatever there is to clear, so every listener gets it.
      if (event.key !== 'Escape') event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

export function useWakeLock(wanted: boolean): void {
  useEffect(() => {
    // Plain HTTP has no wake locks.
    if (!wanted || !('wakeLock' in navigator)) return;
    let lock: Promise<WakeLockSentinel | undefined> | undefined;
    // Hiding the tab releases the lock, and a low battery may refuse it.
    const acquire = (): void => {
      if (!document.hidden) lock = navigator.wakeLock.request('screen').catch(() => undefined);
    };
    acquire();
    document.addEventListener('visibilitychange', acquire);
    return () => {
      document.removeEventListener('visibilitychange', acquire);
      void lock?.then((held) => held?.release());
    };
  }, [wanted]);
}
