// Turns the scores of a game's positions into verdicts on its moves, and an accuracy for each side.
// The thresholds and the accuracy curve are those that Lichess publishes, so the figures mean what players expect.
import type { Color } from 'chessops/types';
import { type Line, moverOf, PASS } from '../chess/line.ts';
import { isMate, type Score, winPercent } from '../engine/score.ts';
import type { Node, Study } from './tree.ts';

export const VERDICTS = [
  { name: 'blunder', nag: 4, fromLoss: 15 },
  { name: 'mistake', nag: 2, fromLoss: 10 },
  { name: 'inaccuracy', nag: 6, fromLoss: 5 },
] as const;

export type Verdict = (typeof VERDICTS)[number];

/** What the engine found in one position. The score is White's. */
export interface Finding {
  readonly score: Score;
  readonly best: readonly string[];
}

/** By FEN. */
export type Findings = Readonly<Record<string, Finding>>;

export interface Judgement {
  readonly node: Node;
  readonly score: Score;
  /** Points of winning chance that the move gave up. */
  readonly loss: number;
  readonly verdict?: Verdict;
  /** The line that the engine preferred. */
  readonly best: readonly string[];
}

export const BEST_LINE_PLIES = 4;

/** Two searches of one line differ by about this many points of winning chance. */
const NOISE = 3;

const signOf = (node: Node): number => (moverOf(node) === 'white' ? 1 : -1);

const oneMoveEarlier = (mate: Score): Score => mate - Math.sign(mate);

/** A short search can miss a sacrifice that the game then proves. A position is worth at least its played move. */
function withHindsight(line: Line<Node>, searched: readonly Finding[]): Finding[] {
  const findings = [...searched];
  for (const [index, node] of [...line.entries()].reverse()) {
    const [before, reached] = [findings[index - 1], findings[index]];
    if (!before || !reached || !node.uci || node.uci === PASS) continue;
    const gain = (winPercent(reached.score) - winPercent(before.score)) * signOf(node);
    if (gain > NOISE)
      findings[index - 1] = {
        score: isMate(reached.score) ? oneMoveEarlier(reached.score) : reached.score,
        best: [node.uci, ...reached.best].slice(0, BEST_LINE_PLIES),
      };
  }
  return findings;
}

/** Judges the moves from the first on, as far as their positions are known. */
export function judge(line: Line<Node>, known: Findings): Judgement[] {
  const gap = line.findIndex(({ fen }) => !known[fen]);
  const searched = line.slice(0, gap < 0 ? undefined : gap).flatMap(({ fen }) => known[fen] ?? []);
  const findings = withHindsight(line, searched);
  return line.flatMap((node, index) => {
    const before = findings[index - 1];
    const score = findings[index]?.score;
    if (!before || score === undefined) return [];
    const drop = (winPercent(before.score) - winPercent(score)) * signOf(node);
    // Two searches can disagree about one line, but the engine's own move is never a mistake. No one plays a pass.
    const loss = node.uci === before.best[0] || node.uci === PASS ? 0 : Math.max(0, drop);
    return { node, score, loss, verdict: VERDICTS.find(({ fromLoss }) => loss >= fromLoss), best: before.best };
  });
}

/** The harmonic mean is mixed in, so that one blunder is not drowned by forty easy moves. */
export function accuracy(judgements: readonly Judgement[], color: Color): number | undefined {
  const each = judgements
    .filter(({ node }) => moverOf(node) === color)
    .map(({ loss }) => Math.max(10, Math.min(100, 103.1668 * Math.exp(-0.04354 * loss) - 3.1669)));
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  return each.length ? Math.round((mean(each) + 1 / mean(each.map((value) => 1 / value))) / 2) : undefined;
}

/** How long a move took, where the game has clocks. */
export function thinkMs({ tags }: Study, node: Node): number | undefined {
  const [baseS = NaN, incrementS = 0] = (tags.get('TimeControl') ?? '?').split('+').map(Number);
  const earlier = node.parent?.parent;
  // A free first move leaves the clock as it was.
  if (!earlier?.uci && node.clockMs === baseS * 1000) return undefined;
  const beforeMs = earlier?.uci ? (earlier.clockMs ?? NaN) : baseS * 1000;
  const ms = beforeMs + incrementS * 1000 - (node.clockMs ?? NaN);
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
