// The player's running games, and the opening of the board when a new one begins.
import { signal } from '@preact/signals';
import { get } from '../api/http.ts';
import { token } from '../api/identity.ts';
import type { Api, Game } from '../api/types.ts';
import { address, navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { playSound } from '../shell/sound.ts';
import { isPlaying, listen } from './link.ts';

export const runningGames = signal<readonly Game[]>([]);
/** Lets the board open without another request. */
export const justMatched = signal<Game | undefined>(undefined);

export async function refreshRunningGames(): Promise<void> {
  // Without an answer the list stays as it is; the next `hello` asks again.
  const list = token.peek() ? await get<Api['GameList']>('/me/games').catch(() => undefined) : { games: [] };
  if (list) runningGames.value = list.games;
}

export function openGame(id: string): void {
  if (address.peek().pathname !== `/game/${id}`) navigate(`/game/${id}`);
}

export function followMatches(): void {
  let newest: Game | undefined;
  token.subscribe(() => {
    runningGames.value = [];
  });
  // A game that is played in another tab ends without this one being told.
  addEventListener('focus', () => runningGames.value.length > 0 && refreshRunningGames());
  listen((message) => {
    if (message.type === 'hello' && message.games.length + runningGames.value.length > 0) void refreshRunningGames();
    if (message.type === 'game.ended')
      runningGames.value = runningGames.value.filter((game) => game.game_id !== message.game_id);
    if (message.type === 'game.matched') {
      newest = message.game;
      runningGames.value = [message.game, ...runningGames.value.filter((game) => game.game_id !== message.game_id)];
    }
    // All of a player's tabs hear of a match. The lease, which follows, says which of them asked for it.
    if (message.type !== 'game.lease' || message.game_id !== newest?.game_id) return;
    if (isPlaying.value && address.value.pathname !== `/game/${newest.game_id}`) {
      notify('Another game of yours has begun. It waits for you in the lobby.');
    } else if (message.writer || document.hasFocus()) {
      playSound('start');
      justMatched.value = newest;
      openGame(newest.game_id);
    }
    newest = undefined;
  });
}
