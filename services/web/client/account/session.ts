// Signing up, in and out. A player who is left behind leaves no search or invitation for anyone to walk into.
import { get, path, request } from '../api/http.ts';
import { adopt, hasAccount, me, token } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { isCorrespondence } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { withdraw } from '../lobby/inbox.ts';
import { endAnySearch } from '../lobby/queue.ts';
import { address, navigate } from '../shell/location.ts';
import { notify, notifyFailure } from '../shell/notices.ts';
import { remembered } from '../shell/storage.ts';

const HOUR_S = 3600;

/** It is the computer's to remember, so that the next person to sit there is spared the question. */
export const [computer, changeComputer] = remembered('shared-computer', { isShared: false });

const idleLimitS = (): number => (computer.peek().isShared ? 12 * HOUR_S : 30 * 24 * HOUR_S);

async function withdrawInvitations(): Promise<void> {
  const { outgoing } = await get<Api['ChallengeList']>('/chess/challenges');
  // A correspondence game is meant to begin while its maker is away, and a member can come back to it.
  const stranded = outgoing.filter(({ time_control }) => !hasAccount.peek() || !isCorrespondence(time_control));
  await Promise.allSettled(stranded.map((challenge) => withdraw(challenge, 'cancel')));
}

/** What cannot be withdrawn lapses by itself, and must not keep the player from going. */
async function tidyUp(): Promise<void> {
  if (token.peek()) await Promise.allSettled([endAnySearch(), withdrawInvitations()]);
}

/** A guest stays the same player, with their games, seats, search and invitations. */
export async function signUp(login: Pick<Api['Registration'], 'name' | 'password'>): Promise<void> {
  const guest = me.peek();
  const body: Api['Registration'] = { ...login, keep_guest: !!guest, refuse_common: true, idle_limit_s: idleLimitS() };
  const identity = await request<Api['SignedIn']>('POST', '/auth/register', body);
  adopt(identity);
  notify(t('account.welcome', identity.player));
  // The guest's name leads nowhere now.
  if (guest && address.peek().pathname === path`/player/${guest.name}`)
    navigate(path`/player/${identity.player.name}`, 'replace');
}

/** Signs in by any route that answers with a session. */
export async function signInBy(route: string, proof: object): Promise<void> {
  // A wrong password is `unauthorized` too, and must not cost the guest's token.
  const identity = await request<Api['SignedIn']>('POST', route, { ...proof, idle_limit_s: idleLimitS() }, null);
  const replaced = hasAccount.peek() ? token.peek() : undefined;
  if (identity.player.id !== me.peek()?.id) await tidyUp();
  adopt(identity);
  // If this fails, the session that no browser has any more expires by itself.
  if (replaced) await request('POST', '/auth/logout', undefined, replaced).catch(() => undefined);
}

export async function signOut(): Promise<void> {
  const leaving = token.peek();
  await tidyUp();
  // Even if the server cannot be told, this browser must not stay signed in.
  adopt(undefined);
  navigate('/');
  await request('POST', '/auth/logout', undefined, leaving).catch(notifyFailure);
}
