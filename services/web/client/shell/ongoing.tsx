// What goes on while the player looks at another screen: a game whose clock runs, or the search for one.
import { Radar, Timer } from 'lucide-preact';
import type { VNode } from 'preact';
import { waiting } from '../lobby/queue.ts';
import { runningGames } from '../online/matches.ts';
import { address } from './location.ts';

export function Ongoing(): VNode | null {
  const { pathname } = address.value;
  // The lobby shows both in full.
  if (pathname === '/') return null;
  const game = runningGames.value.find((game) => game.time_control && pathname !== `/game/${game.game_id}`);
  if (!game && !waiting.value) return null;
  return (
    <a class="ongoing" href={game ? `/game/${game.game_id}` : '/'}>
      {game ? <Timer size={18} /> : <Radar size={18} />}
      <span>{game ? 'Your game' : 'Searching'}</span>
    </a>
  );
}
