// Rated games of a simulated cheat. White has Stockfish's first choice at 15,000 nodes, and Black a weaker move that
// keeps the game undecided, so that most of White's moves after the opening count.

import { playOut } from './play-out.ts';
import type { Member, Site } from './server.ts';

export const ENGINE_GAMES = [
  'e4 e5 Nf3 d6 d4 exd4 Nxd4 Nc6 Be3 Nf6 Bb5 a6 Nxc6 Qd7 Ba4 b5 Bb3 Qxc6 Nc3 Rb8 Nd5 Be6 Nxf6 gxf6 Bd5 Qd7 Qf3 Ke7 e5 Bxd5 exf6 Kd8 Qxd5 Rg8 O-O-O Kc8 Rhe1 Qe6 g3 Kd7 Qh5',
  'd4 d5 c4 c5 Nf3 dxc4 d5 e6 e4 a6 Bxc4 b5 Bb3 Be7 Nc3 Nf6 d6 Qxd6 Qxd6 Bxd6 e5 Be7 exf6 gxf6 Be3 Bb7 a4 b4 Ne2 Rg8 Ng3 Nd7 a5 h5 h4 Rg4 Ba4 b3 O-O Rb8 Rfd1',
  'c4 Nf6 d4 a6 Nc3 d5 cxd5 Nxd5 Nf3 e6 e4 Nxc3 bxc3 Nd7 Bd3 h6 O-O Bd6 e5 Be7 Re1 Nb6 c4 c5 Be3 O-O Bc2 h5 Qd3 g6 Bh6 Re8 Re4 Bd7 Rf4 Bf6 Rxf6 Qxf6 exf6 Rad8 Qb3',
  'e4 c6 d4 d5 e5 a5 Bd3 c5 dxc5 e6 Nc3 Nd7 Bb5 Bxc5 Qg4 Kf8 Qe2 Nb6 Nf3 a4 Be3 Qc7 Bxc5 Qxc5 a3 h6 O-O-O Ra5 Rd4 Qc7 Nxa4 Bd7 Nc3 Ne7 Bxd7 Qxd7 Rb4 Nbc8 Rb5 Nc6 Rxa5',
  'Nf3 e6 g3 Nc6 d4 d6 Bg2 d5 O-O Be7 b3 h6 Ne5 a5 c4 Bd6 Nxc6 bxc6 e4 Ba6 Re1 Bb4 exd5 Bxe1 Qxe1 cxd5 Bxd5 Ne7 Bxa8 Qxa8 Ba3 Bb7 Nc3 Qd8 Nb5 O-O Qxa5 Nf5 Bxf8 Nxd4 Nxd4',
] as const;

/** Black resigns after the last move. `meanwhile` runs before the first. */
export async function winRated(
  site: Site,
  [white, black]: [Member, Member],
  sans: string,
  meanwhile?: (id: string) => Promise<void>,
): Promise<string> {
  const id = await site.challenge(white, black, { time_control: '5+3', mode: 'rated' });
  await meanwhile?.(id);
  await playOut(site, id, [white, black], sans);
  await site.call(`/api/chess/games/${id}/resign`, {}, black.token);
  return id;
}
