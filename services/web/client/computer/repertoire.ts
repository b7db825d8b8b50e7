// The openings that the bot is fond of. A move weighs as much as all the lines that play it, by whatever order.
import { type Ply, positionKey, startAt } from '../chess/line.ts';
import { afterWritten } from '../chess/notation.ts';

const LINES: [weight: number, moves: string][] = [
  [4, 'e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7'],
  [2, 'e4 e5 Nf3 Nc6 Bb5 Nf6 d3 Bc5 c3 O-O'],
  [3, 'e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6'],
  [2, 'e4 e5 Nf3 Nc6 Bc4 Nf6 d3 Be7 O-O O-O'],
  [2, 'e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nf6 Nc3 Bb4'],
  [2, 'e4 e5 Nf3 Nf6 Nxe5 d6 Nf3 Nxe4 d4 d5'],
  [4, 'e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6'],
  [2, 'e4 c5 Nf3 Nc6 Bb5 g6 O-O Bg7 Re1 e5'],
  [2, 'e4 c5 Nf3 e6 d4 cxd4 Nxd4 Nc6 Nc3 Qc7'],
  [3, 'e4 e6 d4 d5 Nc3 Nf6 e5 Nfd7 f4 c5'],
  [3, 'e4 c6 d4 d5 e5 Bf5 Nf3 e6 Be2 c5'],
  [4, 'd4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6'],
  [3, 'd4 d5 c4 c6 Nf3 Nf6 Nc3 dxc4 a4 Bf5'],
  [2, 'd4 d5 Nf3 Nf6 Bf4 c5 e3 Nc6 Nbd2 e6'],
  [4, 'd4 Nf6 c4 e6 Nc3 Bb4 e3 O-O Bd3 d5'],
  [3, 'd4 Nf6 c4 e6 Nf3 d5 g3 Be7 Bg2 O-O'],
  [3, 'd4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O'],
  [4, 'c4 e5 Nc3 Nf6 Nf3 Nc6 g3 d5 cxd5 Nxd5'],
  [3, 'c4 c5 Nf3 Nf6 Nc3 Nc6 g3 g6 Bg2 Bg7'],
  [4, 'Nf3 d5 g3 Nf6 Bg2 e6 O-O Be7 c4 O-O'],
  [3, 'Nf3 Nf6 c4 e6 Nc3 d5 d4 Be7 Bf4 O-O'],
];

const weights = new Map<string, number>();
const keyOf = (ply: Ply, uci: string): string => `${positionKey(ply.fen)} ${uci}`;

for (const [weight, moves] of LINES) {
  let ply = startAt();
  for (const san of moves.split(' ')) {
    const next = afterWritten(ply, san);
    if (!next?.uci) throw new Error(`${san} is illegal in ${moves}`);
    weights.set(keyOf(ply, next.uci), bookWeight(ply, next.uci) + weight);
    ply = next;
  }
}

export function bookWeight(ply: Ply, uci: string): number {
  return weights.get(keyOf(ply, uci)) ?? 0;
}
