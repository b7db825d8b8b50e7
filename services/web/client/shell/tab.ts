// What a screen asks of the browser tab around it: its title and icon, shortcuts, and a screen that stays on.
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { site } from './site.ts';

export function useTitle(title: string, yourTurn = false): void {
  const { name } = site.value;
  const whole = `${yourTurn ? `${t('shell.your-turn')} · ` : ''}${title} · ${name}`;
  useEffect(() => {
    document.title = whole;
    document.querySelector('link[rel=icon]')?.setAttribute('href', yourTurn ? '/icon-turn.svg' : '/icon.svg');
  }, [whole, yourTurn]);
}

/** A Cyrillic or Arabic keyboard has no F, but has a key in its place. */
function nameOf({ key, code }: KeyboardEvent): string {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  return code.startsWith('Key') ? code.slice('Key'.length).toLowerCase() : key;
}

/** Keys that act anywhere on the screen, except while the player types or a dialog is open. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = latest.current[nameOf(event)];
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
