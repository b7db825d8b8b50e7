// Has the engine look at every position of a game.
import { type Line, upTo } from '../chess/line.ts';
import { finalScore, forWhite } from '../engine/evaluator.ts';
import type { EngineWorker } from '../engine/worker.ts';
import type { Finding } from './judgement.ts';

/** Whichever comes first. The time bounds a 40-move game at 20 s on any device. */
const DEPTH = 16;
const MS_PER_POSITION = 240;

/** Resolves to nothing if it was cancelled or the engine failed. */
export async function examine(
  line: Line,
  worker: EngineWorker,
  onProgress: (done: number) => void,
  abort: AbortSignal,
): Promise<Finding[] | undefined> {
  const findings: Finding[] = [];
  // Backwards, so that what the engine learnt of later positions helps it with earlier ones.
  for (let index = line.length - 1; index >= 0; index--) {
    const part = upTo(line, index);
    const score = index === line.length - 1 ? finalScore(part) : undefined;
    if (score === undefined) {
      const found = await worker.search(
        { line: part, ms: MS_PER_POSITION, depth: DEPTH, options: { MultiPV: 1, Hash: 32 } },
        abort,
      );
      if (!found) return undefined;
      const best = found.variations[0];
      findings.unshift({ score: forWhite(part, best?.score ?? 0), best: best?.moves ?? [] });
    } else findings.unshift({ score, best: [] });
    onProgress(findings.length);
  }
  return findings;
}
