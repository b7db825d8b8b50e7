// One puzzle on the board: the opponent's moves, the player's tries, and what their attempt comes to.
import { batch, computed, type Signal, signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import type { Api } from '../api/types.ts';
import { after, type Line, moverOf, movesOf, type Ply, replay, startAt, tip, upTo } from '../chess/line.ts';

export type Puzzle = Api['Puzzle'];

export interface Attempt {
  /** The player's own, up to their first wrong one. None gives up. */
  readonly moves: string[];
  readonly solved: boolean;
}

/** The last two end the puzzle. */
type Verdict = 'none' | 'right' | 'wrong' | 'solved' | 'shown';

const REPLY_MS = 450;
/** Long enough to see a wrong move, or one of the solution's. */
const LOOK_MS = 800;

export class Solving {
  readonly line: Signal<Line>;
  readonly side: Color;
  /** The position that the player is asked about. */
  readonly question: Ply;
  readonly verdict = signal<Verdict>('none');
  /** Only the first counts. A wrong move, a hint or the solution settles it, though the player may go on. */
  readonly attempt = signal<Attempt | undefined>(undefined);
  /** The move that has been hinted at. The first hint gives away only its piece. */
  readonly hint = signal<{ ply: Ply; isWhole: boolean } | undefined>(undefined);
  readonly isOver = computed(() => this.verdict.value === 'solved' || this.verdict.value === 'shown');
  private readonly isWaiting = signal(true);
  readonly mover = computed(() => (this.isWaiting.value || this.isOver.value ? undefined : this.side));

  private readonly solution: Line;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    puzzle: Puzzle,
    private readonly onAttempt: (attempt: Attempt) => void,
  ) {
    this.solution = replay(startAt(puzzle.fen), puzzle.moves);
    this.question = tip(upTo(this.solution, 1));
    this.side = this.question.position.turn;
    this.line = signal(upTo(this.solution, 0));
    this.restart();
  }

  restart(): void {
    batch(() => {
      this.verdict.value = 'none';
      this.goTo(0);
      this.soon(REPLY_MS, () => this.goTo(1));
    });
  }

  play(uci: string): void {
    const before = this.line.value;
    const played = this.mover.value && after(tip(before), uci);
    if (!played) return;
    const index = before.length;
    const isMate = played.position.isCheckmate();
    const isRight = isMate || played.uci === this.solution[index]?.uci;
    batch(() => {
      this.line.value = [...before, played];
      this.hint.value = undefined;
      if (!isRight) {
        this.verdict.value = 'wrong';
        this.settle(this.ownMoves(), false);
        this.soon(LOOK_MS, () => this.goTo(index - 1));
      } else if (isMate || index + 2 >= this.solution.length) {
        this.verdict.value = 'solved';
        this.settle(this.ownMoves(), true);
      } else {
        this.verdict.value = 'right';
        this.soon(REPLY_MS, () => this.goTo(index + 1));
      }
    });
  }

  askHint(): void {
    const ply = this.mover.value && this.solution[this.line.value.length];
    if (!ply) return;
    this.hint.value = { ply, isWhole: !!this.hint.value };
    this.settle([], false);
  }

  /** Plays the rest of the solution, a move at a time. */
  reveal(): void {
    if (this.isOver.value) return;
    const step = (index: number): void => {
      this.goTo(index);
      if (index + 1 < this.solution.length) this.soon(LOOK_MS, () => step(index + 1));
    };
    clearTimeout(this.timer);
    batch(() => {
      this.verdict.value = 'shown';
      this.settle([], false);
      step(this.line.value.findLastIndex((ply, index) => ply.uci === this.solution[index]?.uci) + 1);
    });
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private ownMoves(): string[] {
    const [start, ...plies] = this.line.value;
    return movesOf([start, ...plies.filter((ply) => moverOf(ply) === this.side)]);
  }

  private settle(moves: string[], solved: boolean): void {
    if (this.attempt.value) return;
    this.attempt.value = { moves, solved };
    this.onAttempt(this.attempt.value);
  }

  private goTo(index: number): void {
    batch(() => {
      this.line.value = upTo(this.solution, index);
      this.hint.value = undefined;
      this.isWaiting.value = false;
    });
  }

  private soon(delayMs: number, action: () => void): void {
    clearTimeout(this.timer);
    this.isWaiting.value = true;
    this.timer = setTimeout(action, delayMs);
  }
}
