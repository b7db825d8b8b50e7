// The search for an opponent. It goes on across screens and reloads, until it is matched or cancelled.
import { signal } from '@preact/signals';
import { get, hasCode, request, requestAsPlayer } from '../api/http.ts';
import { token } from '../api/identity.ts';
import type { Api, TimeControl } from '../api/types.ts';
import { listen } from '../online/link.ts';
import { openGame, refreshRunningGames } from '../online/matches.ts';
import { notify, notifyFailure } from '../shell/notices.ts';
import { playSound } from '../shell/sound.ts';
import { load, remembered, save } from '../shell/storage.ts';

type Entry = Api['Entry'];

/** The window widens each second at first, and rarely after that. */
const pollMs = (entry: Entry): number => (entry.waited_ms < 4000 ? 500 : 2000);

/** A blank region leaves the choice to the server. */
export const [preferences, changePreferences] = remembered('queue', { mode: 'casual' as Api['Mode'], region: '' });

/** `since` is the `performance.now()` at which the wait began. */
export const waiting = signal<(Entry & { since: number }) | undefined>(undefined);
let pollTimer: ReturnType<typeof setTimeout> | undefined;
let isJoining = false;

function stop(): void {
  clearTimeout(pollTimer);
  waiting.value = undefined;
  save('searching', undefined, 'tab');
}

function follow(entry: Entry): void {
  clearTimeout(pollTimer);
  if (entry.status === 'waiting') {
    const since =
      waiting.value?.entry_id === entry.entry_id ? waiting.value.since : performance.now() - entry.waited_ms;
    waiting.value = { ...entry, since };
    pollTimer = setTimeout(poll, pollMs(entry));
    return;
  }
  stop();
  if (entry.status === 'expired') notify('The search ended while you were away. Start it again.');
  if (!entry.game_id) return;
  playSound('start');
  openGame(entry.game_id);
}

async function poll(): Promise<void> {
  const before = waiting.value;
  const entry = await get<Entry>('/chess/queue/status').catch(() => before);
  // The status may lag, and still show the entry before this one.
  if (before && waiting.value === before) follow(entry?.entry_id === before.entry_id ? entry : before);
}

export async function search(time_control: TimeControl, mode: Api['Mode']): Promise<void> {
  if (isJoining) return;
  isJoining = true;
  const body: Api['QueueRequest'] = { time_control, mode, region: preferences.value.region.trim() || undefined };
  try {
    const entry = await requestAsPlayer<Entry>('/chess/queue', body);
    save('searching', entry, 'tab');
    follow(entry);
  } catch (error) {
    notifyFailure(error);
    if (hasCode(error, 'already_playing')) void refreshRunningGames();
    // Showing the search that another tab began is what lets the player cancel it.
    if (hasCode(error, 'already_queued')) await get<Entry>('/chess/queue/status').then(follow, notifyFailure);
  } finally {
    isJoining = false;
  }
}

export async function cancelSearch(): Promise<void> {
  try {
    await request('DELETE', `/chess/queue/${waiting.value?.entry_id}`);
    stop();
  } catch (error) {
    // If it was matched meanwhile, the next poll opens the game.
    if (!hasCode(error, 'already_matched')) notifyFailure(error);
  }
}

export function followSearch(): void {
  const resumed = load<Entry>('searching', 'tab');
  let owner = token.peek();
  token.subscribe((current) => {
    if (current !== owner) stop();
    owner = current;
  });
  if (resumed && owner) follow(resumed);
  listen((message) => {
    if (message.type === 'game.matched' && message.game.time_control) stop();
  });
}
