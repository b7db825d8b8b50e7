// Who this tab is to the server: a player's token, and a device. A browser is one player at a time.
import { batch, computed, signal } from '@preact/signals';
import { t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { load, save, storageFailed, watch } from '../shell/storage.ts';
import type { Api } from './types.ts';

type SignedIn = Api['SignedIn'];
type SignInReason = 'usual' | 'rated' | 'members' | 'signed-out';

const SLOTS = ['account', 'guest'] as const;

/** `crypto.randomUUID` is missing over plain HTTP. */
export const randomId = (): string => crypto.getRandomValues(new BigUint64Array(2)).join('-');

const stored = (): SignedIn | undefined => load<SignedIn>('account') ?? load<SignedIn>('guest');
const signedIn = signal(stored());

export const token = computed(() => signedIn.value?.token);
export const me = computed(() => signedIn.value?.player);
/** Unlike the token, it stays the same when a guest creates an account. */
export const myId = computed(() => me.value?.id);
export const hasAccount = computed(() => me.value?.guest === false);

/** Set while the dialog for signing in is open. Any screen may ask for it. */
export const signInReason = signal<SignInReason | undefined>(undefined);

export function askToSignIn(reason: SignInReason = 'usual'): void {
  signInReason.value = reason;
}

function become(identity: SignedIn | undefined): void {
  // The stored puzzles may name members, and are not for the next person at this browser.
  if (!identity) save('puzzles', undefined);
  batch(() => {
    signedIn.value = identity;
    if (identity?.player.guest === false) signInReason.value = undefined;
  });
}

/** `undefined` leaves a visitor. */
export function adopt(identity: SignedIn | undefined): void {
  // The new slot is written before the old one is emptied, so that other tabs never see no one.
  const kept = identity?.player.guest ? 'guest' : 'account';
  const slots = identity ? [kept, ...SLOTS.filter((slot) => slot !== kept)] : SLOTS.toReversed();
  for (const slot of slots) save(slot, slot === kept ? identity : undefined);
  become(identity);
}

/** The server's word on who the token's player is now. */
export function recognise(player: Api['Player']): void {
  const known = signedIn.peek();
  if (known?.player.id !== player.id) return;
  if (known.player.name !== player.name || known.player.guest !== player.guest) adopt({ ...known, player });
}

/** Takes up what another tab, or the server, has made of this browser's player, and says so if it is no one. */
function follow(): void {
  const [before, now] = [signedIn.peek(), stored()];
  if (JSON.stringify(before) === JSON.stringify(now)) return;
  become(now);
  if (now) return;
  if (before?.player.guest) notify(t('shell.guest-gone'));
  else askToSignIn('signed-out');
}

/** Drops a token that the server refuses, unless another has replaced it meanwhile. */
export function revoked(refused: string): void {
  if (stored()?.token === refused) for (const slot of SLOTS.toReversed()) save(slot, undefined);
  follow();
}

/**
 * Each tab is a device of its own, and stays the same one across a reload. A new tab succeeds the one that was closed
 * last, and so has its seats.
 */
export const deviceId = load<string>('device', 'tab') ?? load<string>('closed-device') ?? randomId();

export function keepIdentity(): void {
  for (const slot of SLOTS) watch(slot, follow);
  // "Duplicate tab" copies the tab's storage, so the id is in there only while the page is out of sight.
  // The history entry, which stands in for a failed storage, cannot be written on the way out.
  const shelve = (isLeaving: boolean): void =>
    save('device', isLeaving || storageFailed.peek() ? deviceId : undefined, 'tab');
  const claim = (): void => {
    if (load('closed-device') === deviceId) save('closed-device', undefined);
  };
  claim();
  addEventListener('pageshow', claim);
  document.addEventListener('visibilitychange', () => shelve(document.hidden));
  addEventListener('pagehide', () => {
    shelve(true);
    if (token.peek()) save('closed-device', deviceId);
  });
  storageFailed.subscribe(() => shelve(document.hidden));
}
