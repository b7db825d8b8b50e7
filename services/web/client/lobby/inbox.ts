// The player's open challenges, kept current on every screen.
import { signal } from '@preact/signals';
import { get } from '../api/http.ts';
import { me, token } from '../api/identity.ts';
import type { Api, Challenge } from '../api/types.ts';
import { isPlaying, listen } from '../online/link.ts';
import { notify } from '../shell/notices.ts';
import { playSound } from '../shell/sound.ts';

export const challenges = signal<readonly Challenge[]>([]);

export const isIncoming = (challenge: Challenge): boolean => challenge.challenger.id !== me.value?.id;

export async function refreshChallenges(): Promise<void> {
  // Without an answer the list stays as it is; the next `hello` asks again.
  const list = await get<Api['ChallengeList']>('/chess/challenges').catch(() => undefined);
  if (list) challenges.value = [...list.incoming, ...list.outgoing];
}

function changed(challenge: Challenge): void {
  const others = challenges.value.filter((other) => other.challenge_id !== challenge.challenge_id);
  challenges.value = challenge.status === 'open' ? [challenge, ...others] : others;
  if (isPlaying.value) return;
  if (challenge.status === 'open' && isIncoming(challenge)) {
    playSound('offer');
    notify(`${challenge.challenger.name} challenges you.`, `/game/${challenge.challenge_id}`);
  }
  if (challenge.status === 'declined' && !isIncoming(challenge))
    notify(`${challenge.opponent?.name} declined your challenge.`);
}

export function followChallenges(): void {
  token.subscribe(() => {
    challenges.value = [];
  });
  listen((message) => {
    if (message.type === 'hello') void refreshChallenges();
    if (message.type === 'challenge') changed(message.challenge);
    if (message.type === 'game.matched')
      challenges.value = challenges.value.filter((open) => open.challenge_id !== message.game_id);
  });
}
