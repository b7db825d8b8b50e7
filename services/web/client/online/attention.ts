// Tells the server when the player leaves the page during their own turn, in a game where fair play is checked.
import { useEffect } from 'preact/hooks';
import { request } from '../api/http.ts';
import { isTimed } from '../chess/clock.ts';
import type { Seat } from './seat.ts';

export function useFocusReports(seat: Seat): void {
  useEffect(() => {
    const stop = new AbortController();
    let told = 0;
    const tell = ({ type }: Event): void => {
      const { game_id, mode, tournament_id, turn, move_count } = seat.mirror.game.value;
      const ply = move_count + 1;
      const isChecked = isTimed(seat.control) && (mode === 'rated' || tournament_id);
      const isThinking = seat.mover.value === turn && !seat.moves.pending.value;
      if (!isChecked || !isThinking || ply === told || (type !== 'blur' && !document.hidden)) return;
      told = ply;
      request('POST', `/chess/games/${game_id}/focus`, { ply }).catch(() => undefined);
    };
    for (const type of ['blur', 'visibilitychange']) addEventListener(type, tell, { signal: stop.signal });
    return () => stop.abort();
  }, [seat]);
}
