// Who this tab is to the server: a player's token, and a device.
import { computed, signal } from '@preact/signals';
import { load, save, storageFailed } from '../shell/storage.ts';
import type { Api } from './types.ts';

type SignedIn = Api['SignedIn'];

/** `crypto.randomUUID` is missing over plain HTTP. */
export const randomId = (): string => crypto.getRandomValues(new BigUint64Array(2)).join('-');

// The guest is kept beneath an account, so that signing out regains the guest's seats.
const stored = (): SignedIn | undefined => load<SignedIn>('account') ?? load<SignedIn>('guest');
const slotOf = ({ player }: SignedIn): string => (player.guest ? 'guest' : 'account');
const signedIn = signal(stored());

export const token = computed(() => signedIn.value?.token);
export const me = computed(() => signedIn.value?.player);
export const hasAccount = computed(() => me.value?.guest === false);

/** Set while the dialog for signing in is open. Any screen may ask for it. */
export const signInReason = signal<string | undefined>(undefined);

export function askToSignIn(reason = 'An account keeps your ratings, games and friends on every device.'): void {
  signInReason.value = reason;
}

export function adopt(identity: SignedIn): void {
  save(slotOf(identity), identity);
  signedIn.value = identity;
}

/** Drops a token that was revoked, unless another has replaced it meanwhile. */
export function forget(revoked: string | undefined): void {
  if (!signedIn.value || signedIn.value.token !== revoked) return;
  save(slotOf(signedIn.value), undefined);
  signedIn.value = stored();
}

/** Each tab is a device of its own, and stays the same one across a reload. */
export const deviceId = load<string>('device', 'tab') ?? randomId();

export function keepIdentity(): void {
  addEventListener('storage', () => {
    if (stored()?.token !== token.value) signedIn.value = stored();
  });
  // "Duplicate tab" copies the tab's storage, so the id is in there only while the page is out of sight.
  // The history entry, which stands in for a failed storage, cannot be written on the way out.
  const shelve = (isLeaving: boolean): void =>
    save('device', isLeaving || storageFailed.peek() ? deviceId : undefined, 'tab');
  document.addEventListener('visibilitychange', () => shelve(document.hidden));
  addEventListener('pagehide', () => shelve(true));
  storageFailed.subscribe(() => shelve(document.hidden));
}
