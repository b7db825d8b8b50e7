// The analysis board's state: a study, the node on show, the engine that follows it, and the game's review.
import { batch, computed, type Signal, signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import { BoardState } from '../board/state.ts';
import { after, type Line } from '../chess/line.ts';
import { Evaluator } from '../engine/evaluator.ts';
import { gameAtStake } from '../engine/fair-play.ts';
import { refreshRunningGames } from '../online/matches.ts';
import { announce } from '../shell/notices.ts';
import { playSound } from '../shell/sound.ts';
import { remembered, save } from '../shell/storage.ts';
import { soundOf } from '../table/commentary.ts';
import { type Judgement, judge } from './judgement.ts';
import { writePgn } from './pgn-writer.ts';
import { examine } from './review.ts';
import { branch, GLYPHS, lineThrough, makeMainLine, type Node, pathTo, prune, type Study } from './tree.ts';

const SEARCH_MS = 8000;
export const TOP_LINES = 3;
const BETTER_LINE_PLIES = 4;

type Review =
  | { stage: 'none' }
  | { stage: 'running'; done: number; total: number; abort: AbortController }
  | { stage: 'done'; judgements: readonly Judgement[] };

export const [engineChoice, chooseEngine] = remembered('analysis-engine', { isOn: true });

export class Analysis {
  readonly board: BoardState;
  readonly evaluator: Evaluator;
  /** The line through the node on show. It is set anew after each change to the tree, which is edited in place. */
  readonly line: Signal<Line<Node>>;
  readonly node = computed(() => this.line.value[this.board.index.value] ?? this.study.root);
  readonly review = signal<Review>({ stage: 'none' });
  readonly judgements = computed(() => (this.review.value.stage === 'done' ? this.review.value.judgements : []));
  readonly atStake = computed(() => gameAtStake(this.line.value));

  constructor(
    readonly study: Study,
    side: Color,
  ) {
    this.line = signal(lineThrough(study.root));
    const play = (uci: string): void => {
      this.follow([uci]);
      playSound(soundOf(this.node.value));
    };
    this.board = new BoardState({ line: this.line, mover: computed(() => 'both'), branches: true, play }, side);
    const isFree = computed(() => engineChoice.value.isOn && this.review.value.stage !== 'running');
    this.evaluator = new Evaluator(() => (isFree.value ? pathTo(this.node.value) : undefined), {
      ms: SEARCH_MS,
      lines: TOP_LINES,
    });
    this.persist();
  }

  select(node: Node): void {
    batch(() => {
      this.line.value = lineThrough(node);
      this.board.view(pathTo(node).length - 1);
    });
  }

  /** Plays moves from the node on show. */
  follow(moves: readonly string[]): void {
    this.edited(grow(this.node.value, moves));
  }

  promote(): void {
    makeMainLine(this.node.value);
    this.edited(this.node.value);
  }

  remove(): void {
    const node = this.node.value;
    // A review must not lead back to moves that are gone.
    if (this.review.value.stage === 'running' || this.judgements.value.some((judged) => judged.node === node))
      this.cancelReview();
    prune(node);
    this.edited(node.parent ?? node);
  }

  async startReview(): Promise<void> {
    const main = lineThrough(this.study.root);
    if (main.length < 2) return;
    const abort = new AbortController();
    const report = (done: number): void => {
      if (!abort.signal.aborted) this.review.value = { stage: 'running', done, total: main.length, abort };
    };
    report(0);
    await refreshRunningGames();
    const isBarred = abort.signal.aborted || gameAtStake(main);
    const findings = isBarred ? undefined : await examine(main, this.evaluator.worker, report, abort.signal);
    if (abort.signal.aborted) return;
    const judgements = findings && judge(main, findings);
    this.review.value = judgements ? { stage: 'done', judgements } : { stage: 'none' };
    for (const { node, verdict, best } of judgements ?? []) {
      if (!verdict || !node.parent) continue;
      node.nags = [verdict.nag, ...(node.nags ?? []).filter((nag) => nag > GLYPHS.length)];
      grow(node.parent, best.slice(0, BETTER_LINE_PLIES));
    }
    this.edited(this.node.value);
    if (judgements) announce('The review is ready.');
  }

  cancelReview(): void {
    if (this.review.value.stage === 'running') this.review.value.abort.abort();
    this.review.value = { stage: 'none' };
  }

  close(): void {
    this.evaluator.close();
    this.cancelReview();
    this.board.close();
  }

  private edited(shown: Node): void {
    this.select(shown);
    this.persist();
  }

  private persist(): void {
    save('analysis', { pgn: writePgn(this.study), side: this.board.orientation.peek() });
  }
}

function grow(from: Node, moves: readonly string[]): Node {
  let node = from;
  for (const uci of moves) {
    const next = after(node, uci);
    if (!next) break;
    node = branch(node, next);
  }
  return node;
}
