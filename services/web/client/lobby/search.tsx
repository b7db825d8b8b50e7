// A search while it widens.
import type { VNode } from 'preact';
import { t } from '../language/translate.ts';
import { link } from '../online/link.ts';
import { terms } from '../online/sides.tsx';
import { Button } from '../ui/controls.tsx';
import { useNow } from '../ui/lifetime.ts';
import { Offers } from './offers.tsx';
import { cancelSearch, type waiting } from './queue.ts';

const WINDOWS = [50, 100, 200, 400];
const LONE_WAIT_S = 5;
const LONG_WAIT_S = 15;

const minutesText = (seconds: number): string => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

/** By the server's time, once a ping has told it. */
function msUntil(serverMs: number, now: number): number {
  const at = link.value?.time.stampedAt(serverMs, Infinity) ?? Infinity;
  return at < Infinity ? at - now : serverMs - Date.now();
}

export function Search({ entry }: { entry: NonNullable<typeof waiting.value> }): VNode {
  const now = useNow((time) => 1000 - ((time - entry.since) % 1000));
  const waitedS = Math.floor((now - entry.since) / 1000);
  const heldS = entry.held_until_ms ? Math.ceil(msUntil(entry.held_until_ms, now) / 1000) : 0;
  const window = entry.rating_window;
  const rings = window === null ? WINDOWS.length + 1 : WINDOWS.filter((step) => step <= window).length;
  return (
    <div class="searching">
      <div class="search">
        <div class="radar" aria-hidden="true">
          {[...WINDOWS, Infinity].map((step, index) => (
            <i key={step} class={index < rings ? 'reached' : ''} />
          ))}
          <b>{minutesText(waitedS)}</b>
        </div>
        <h3>{t('lobby.looking')}</h3>
        <p class="soft">{terms(entry)}</p>
        <p class="row tight" role="status">
          <span class="badge">
            {window === null ? t('lobby.any-rating') : t('lobby.window', { range: `±${window}` })}
          </span>
          <span class="badge">{entry.scope === 'world' ? t('lobby.worldwide') : t('lobby.nearby', entry)}</span>
        </p>
        {heldS > 0 && <p class="soft">{t('lobby.held', { time: minutesText(heldS) })}</p>}
        {heldS <= 0 && entry.mode === 'rated' && window !== null && waitedS >= LONG_WAIT_S && (
          <p class="soft">{t('lobby.rating-gap', { points: window })}</p>
        )}
        <div class="row">
          <Button label={t('ui.cancel')} onClick={cancelSearch} />
        </div>
      </div>
      {waitedS >= LONE_WAIT_S && <Offers entry={entry} isHeld={heldS > 0} />}
    </div>
  );
}
