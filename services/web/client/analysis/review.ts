// Has the engine look at every position of a game.
import { type Line, upTo } from '../chess/line.ts';
import { finalScore, forWhite } from '../engine/evaluator.ts';
import type { EngineWorker } from '../engine/worker.ts';
import { BEST_LINE_PLIES, type Finding, type Findings } from './judgement.ts';

/** Whichever comes first. The time bounds a 40-move game at 20 s on any device. */
const DEPTH = 16;
const MS_PER_POSITION = 240;

/** Yields a finding for each position that has none. It stops early if it is cancelled or the engine fails. */
export async function* examine(
  line: Line,
  known: Findings,
  worker: EngineWorker,
  abort: AbortSignal,
): AsyncGenerator<[fen: string, Finding]> {
  // Backwards, so that what the engine learnt of later positions helps it with earlier ones.
  for (const [index, { fen }] of [...line.entries()].reverse()) {
    if (abort.aborted) return;
    if (known[fen]) continue;
    const part = upTo(line, index);
    const score = index === line.length - 1 ? finalScore(part) : undefined;
    if (score === undefined) {
      const found = await worker.search(
        { line: part, ms: MS_PER_POSITION, depth: DEPTH, options: { MultiPV: 1, Hash: 32 } },
        abort,
      );
      if (!found) return;
      const best = found.variations[0];
      yield [fen, { score: forWhite(part, best?.score ?? 0), best: best?.moves.slice(0, BEST_LINE_PLIES) ?? [] }];
    } else yield [fen, { score, best: [] }];
  }
}
