// Plays written moves through the API.
import { startAt } from '../../client/chess/line.ts';
import { afterWritten } from '../../client/chess/notation.ts';
import { must } from '../must.ts';
import type { Member, Site } from './server.ts';

export function ucisOf(sans: string): string[] {
  let ply = startAt();
  return sans.split(' ').map((san) => {
    ply = must(afterWritten(ply, san));
    return must(ply.uci);
  });
}

export async function playOut(site: Site, id: string, players: Member[], sans: string): Promise<void> {
  for (const [index, uci] of ucisOf(sans).entries()) await site.move(id, must(players[index % 2]), index + 1, uci);
}
