// Plays each level against the one before it: ten fixed openings, with both colours.
// Usage: npm run bench:levels [-- LOWER HIGHER]

import { automaticEnd, type Line, startAt, tip } from '../client/chess/line.ts';
import { afterWritten } from '../client/chess/notation.ts';
import { winnerOf } from '../client/chess/result.ts';
import { strengthAt } from '../client/computer/bot.ts';
import { chooseMove } from '../client/computer/choice.ts';
import { must } from '../test/must.ts';
import { extended, seeded } from '../test/seeded.ts';
import { startStockfish } from '../test/stockfish.ts';

/** Quick games: both sides keep their depth limit, and get this part of their search time. */
const TIME_SHARE = 1 / 20;
const OPENINGS = [
  'e4 e5 Nf3 Nc6',
  'e4 c5 Nf3 d6',
  'e4 e6 d4 d5',
  'e4 c6 d4 d5',
  'e4 d6 d4 Nf6',
  'd4 d5 c4 e6',
  'd4 d5 c4 c6',
  'd4 Nf6 c4 g6',
  'c4 e5 Nc3 Nf6',
  'Nf3 d5 g3 Nf6',
];

const random = seeded(1);
// An engine each, so that neither learns from the other's search.
const engines = [await startStockfish(), await startStockfish()];

async function play(opening: string, levels: number[], higherPlays: string) {
  let line: Line = [startAt()];
  for (const san of opening.split(' ')) line = [...line, must(afterWritten(tip(line), san))];
  while (!automaticEnd(line)) {
    const side = Number(tip(line).position.turn === higherPlays);
    const strength = strengthAt(must(levels[side]));
    const quick = { ...strength, searchMs: strength.searchMs * TIME_SHARE };
    const { uci } = must(await chooseMove(line, quick, (search) => must(engines[side]).search(search), random));
    line = extended(line, uci);
  }
  const winner = winnerOf(must(automaticEnd(line)));
  return winner ? (winner === higherPlays ? 'wins' : 'losses') : 'draws';
}

const asked = process.argv.slice(2).map(Number);
const ladder = asked.length ? asked : [1, 7, 13, 20];
for (let step = 1; step < ladder.length; step++) {
  const levels = ladder.slice(step - 1, step + 1);
  const score = { wins: 0, draws: 0, losses: 0 };
  for (const opening of OPENINGS) for (const color of ['white', 'black']) score[await play(opening, levels, color)]++;
  console.log(`Level ${levels[1]} against level ${levels[0]}:`, score);
  if (score.wins <= score.losses) process.exitCode = 1;
}
for (const engine of engines) engine.close();
