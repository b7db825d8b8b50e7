// A game against the bot: its replies, the player's premove, hints, draw offers and taking back.
import { batch, computed, effect, signal, untracked } from '@preact/signals';
import type { Color } from 'chessops/types';
import { opposite } from 'chessops/util';
import { BoardState } from '../board/state.ts';
import { remainingMs } from '../chess/clock.ts';
import { after, type Line, moverOf, tip } from '../chess/line.ts';
import { Evaluator } from '../engine/evaluator.ts';
import type { Score } from '../engine/score.ts';
import type { EngineWorker } from '../engine/worker.ts';
import { type GameRecord, LocalGame } from '../local/game.ts';
import { settings } from '../shell/settings.ts';
import type { Bot } from './bot.ts';
import { acceptsDraw, chooseMove } from './choice.ts';
import { budgetMs, difficulty, isForced, replyMs } from './pace.ts';

const ADVICE_MS = 1000;
/** A longer think was a break, and says nothing of the player's tempo. */
const MAX_THINK_MS = 60_000;

/** What the bot remembers of a move: how long the player took over theirs, or its own score. */
interface Memo {
  readonly thinkMs?: number;
  readonly score?: Score;
}

export interface ComputerRecord extends GameRecord {
  readonly side: Color;
  readonly bot: Bot;
  /** One for each move, so that taking back also takes back what the bot had learnt. */
  readonly memos: readonly Memo[];
}

export class ComputerGame {
  readonly game: LocalGame;
  readonly board: BoardState;
  readonly evaluator: Evaluator;
  readonly side: Color;
  readonly bot: Bot;
  readonly premove = signal<string | undefined>(undefined);
  readonly wantsHint = signal(false);

  readonly isPlayersTurn = computed(() => !this.game.result.value && this.game.turn === this.side);
  /** The index of the position before the player's last move, or -1. */
  readonly undoIndex = computed(
    () => this.game.line.value.findLastIndex((ply) => ply.uci && moverOf(ply) === this.side) - 1,
  );
  readonly hint = computed(() => {
    const evaluation = this.evaluator.evaluation.value;
    const uci = this.wantsHint.value && evaluation?.isFinal && evaluation.variations[0]?.moves[0];
    return uci ? after(this.board.shown.value, uci) : undefined;
  });

  private memos: readonly Memo[];
  private turnStartedAt = performance.now();
  private readonly stops: (() => void)[];

  constructor(
    record: ComputerRecord,
    readonly worker: EngineWorker,
    save: (record: ComputerRecord) => void,
  ) {
    ({ side: this.side, bot: this.bot, memos: this.memos } = record);
    this.game = new LocalGame(record, (changed) => save({ ...record, ...changed, memos: this.memos }));
    const { line, result } = this.game;
    const playable = {
      line,
      mover: computed(() => (result.value ? undefined : this.side)),
      premove: this.premove,
      play: (uci: string) => this.play(uci, { thinkMs: performance.now() - this.turnStartedAt }),
      setPremove: (uci: string | undefined) => {
        this.premove.value = uci;
      },
    };
    this.board = new BoardState(playable, this.side);
    const isAdviceWanted = computed(() => !result.value && (settings.value.advantageBar || this.wantsHint.value));
    this.evaluator = new Evaluator(() => (isAdviceWanted.value ? this.board.shownLine.value : undefined), {
      ms: ADVICE_MS,
      lines: 1,
    });

    const hasFailed = computed(() => worker.state.value === 'failed');
    this.stops = [
      this.board.shown.subscribe(() => {
        this.wantsHint.value = false;
      }),
      result.subscribe((end) => {
        for (const each of [worker, this.evaluator.worker]) void (end ? each.close() : each.start());
      }),
      effect(() => {
        const current = line.value;
        const abort = new AbortController();
        this.turnStartedAt = performance.now();
        if (!result.value && !this.isPlayersTurn.value && !hasFailed.value)
          untracked(() => this.reply(current, abort.signal));
        return () => abort.abort();
      }),
    ];
  }

  takeBack(): void {
    const { value: index } = this.undoIndex;
    // Before the player's first move there is nothing to undo but a resignation or a flag.
    const plies = index < 0 ? this.board.lastIndex.value : index;
    this.memos = this.memos.slice(0, plies);
    batch(() => {
      this.board.cancel();
      this.board.view(Infinity);
      this.game.rewind(plies);
    });
  }

  /** Returns whether the bot accepts. */
  offerDraw(): boolean {
    const accepts = acceptsDraw(this.bot.strength, this.lastScore() ?? 0);
    if (accepts) this.game.end({ status: 'draw', reason: 'agreement' });
    return accepts;
  }

  close(): void {
    for (const stop of this.stops) stop();
    for (const owned of [this.evaluator, this.board, this.game]) owned.close();
  }

  private lastScore(): Score | undefined {
    return this.memos.findLast((memo) => memo.score !== undefined)?.score;
  }

  private play(uci: string, memo: Memo): void {
    this.memos = [...this.memos.slice(0, this.board.lastIndex.value), memo];
    this.game.play(uci);
  }

  private async reply(line: Line, abort: AbortSignal): Promise<void> {
    const startedAt = performance.now();
    const clock = this.game.clock.value;
    const budget = clock
      ? budgetMs(remainingMs(clock, opposite(this.side), startedAt), this.game.control?.increment_ms ?? 0)
      : Infinity;
    const strength = { ...this.bot.strength, searchMs: Math.min(this.bot.strength.searchMs, budget) };
    const choice = await chooseMove(line, strength, (search) => this.worker.search(search, abort), Math.random);
    if (!choice || abort.aborted) return;

    const playerMs = this.memos.flatMap(({ thinkMs }) =>
      thinkMs !== undefined && thinkMs < MAX_THINK_MS ? thinkMs : [],
    );
    const situation = {
      isForced: isForced(line),
      difficulty: difficulty(line, choice, this.lastScore()),
      playerMs,
      budgetMs: budget,
    };
    const timer = setTimeout(
      () => {
        this.play(choice.uci, { score: choice.variations[0]?.score });
        this.playPremove();
      },
      startedAt + replyMs(this.bot, situation, Math.random) - performance.now(),
    );
    abort.addEventListener('abort', () => clearTimeout(timer));
  }

  private playPremove(): void {
    const uci = this.premove.value;
    this.premove.value = undefined;
    if (uci && this.isPlayersTurn.value && after(tip(this.game.line.value), uci)) this.play(uci, {});
  }
}
