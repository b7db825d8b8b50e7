// What the player is doing at the board: which position they look at, and a move on its way to the game.
// Pointer, keyboard and typed moves all arrive here. It draws nothing and knows no server.

import { batch, computed, type ReadonlySignal, signal } from '@preact/signals';
import type { Color, Piece, Role, SquareName } from 'chessops/types';
import { makeUci, opposite, parseSquare, roleToChar } from 'chessops/util';
import { after, type Line, type Ply, tip, upTo } from '../chess/line.ts';
import { afterWritten } from '../chess/notation.ts';
import { premoveWritten } from '../chess/premove.ts';
import { variantRules } from '../chess/variant-rules.ts';
import { t } from '../language/translate.ts';
import { announce } from '../shell/notices.ts';
import { settings } from '../shell/settings.ts';

/** What a board needs of a game, in any mode. */
export interface Playable {
  readonly line: ReadonlySignal<Line>;
  /** Whose pieces this device may touch now. */
  readonly mover: ReadonlySignal<Color | 'both' | undefined>;
  /** Whether a move may also be made in an earlier position. */
  readonly branches?: boolean;
  play(uci: string): void;
  readonly premove?: ReadonlySignal<string | undefined>;
  setPremove?(uci: string | undefined): void;
}

export class BoardState {
  readonly orientation = signal<Color>('white');
  /** The index of an earlier position on show; undefined follows the game. */
  readonly pinned = signal<number | undefined>(undefined);
  readonly pencil = signal(false);
  /** The squares of a pawn's move, while the chooser asks what it becomes. */
  readonly promoting = signal<string | undefined>(undefined);
  /** A move that waits for the player to confirm it. */
  readonly staged = signal<Ply | undefined>(undefined);
  /** A piece that is picked up from the pocket. */
  readonly held = signal<Piece | undefined>(undefined);

  /** The side that the squares are seen from. `orientation` is the player whose strip is at the bottom. */
  readonly facing = computed(() => (this.isTurned ? opposite(this.orientation.value) : this.orientation.value));
  readonly lastIndex = computed(() => this.game.line.value.length - 1);
  readonly index = computed(() => Math.min(this.pinned.value ?? Infinity, this.lastIndex.value));
  readonly isLive = computed(() => this.index.value === this.lastIndex.value);
  readonly shownLine = computed(() => upTo(this.game.line.value, this.index.value));
  readonly shown = computed(() => tip(this.shownLine.value));
  readonly mover = computed(() => (this.isLive.value || this.game.branches ? this.game.mover.value : undefined));
  readonly canMove = computed(() => ['both', this.shown.value.position.turn].includes(this.mover.value ?? ''));
  readonly allowsPremoves = computed(() => !!this.game.premove && settings.value.premoves && !!this.mover.value);

  /** In Racing Kings, Black also runs up the board. */
  private readonly isTurned: boolean;
  private readonly stops: (() => void)[];

  constructor(
    readonly game: Playable,
    side: Color = 'white',
  ) {
    this.orientation.value = side;
    this.isTurned = side === 'black' && game.line.peek()[0].variant === 'racing_kings';
    this.stops = [
      computed(() => `${this.shown.value.fen} ${this.mover.value}`).subscribe(() => this.dropOutdated()),
      this.allowsPremoves.subscribe((allowed) => allowed || this.clearPremove()),
      this.isLive.subscribe((isLive) => {
        if (isLive && !game.branches) this.pinned.value = undefined;
      }),
    ];
  }

  close(): void {
    for (const stop of this.stops) stop();
  }

  view(index: number): void {
    this.pinned.value = index >= this.lastIndex.value ? undefined : Math.max(0, index);
  }

  flip(): void {
    this.orientation.value = opposite(this.orientation.value);
  }

  /** A piece was put from one square on another, in turn or ahead of it. */
  attempt(from: SquareName, to: SquareName): void {
    const { position, variant } = this.shown.value;
    const isPawn = position.board.pawn.has(parseSquare(from));
    if (!isPawn || !/[18]/.test(to)) this.submit(from + to);
    else if (settings.value.autoQueen && variant !== 'antichess') this.submit(`${from}${to}q`);
    else this.promoting.value = from + to;
  }

  hold(piece: Piece | undefined): void {
    batch(() => {
      this.cancel();
      this.held.value = piece;
    });
  }

  /** Puts the held piece, if any, on a square, or else back. */
  drop(square: SquareName): void {
    const piece = this.held.value;
    if (!piece) return;
    this.held.value = undefined;
    const drop = { role: piece.role, to: parseSquare(square) };
    const problem = variantRules.value?.dropProblem(this.shown.value.position, piece.color, drop);
    if (problem) announce(problem);
    else this.submit(makeUci(drop));
  }

  promote(role: Role): void {
    const squares = this.promoting.value;
    batch(() => {
      this.promoting.value = undefined;
      if (squares) this.submit(squares + roleToChar(role));
    });
  }

  /** Returns what is wrong with the text, if anything. Typing is deliberate, so it needs no confirming. */
  type(text: string): string | undefined {
    if (!this.game.branches) this.view(Infinity);
    const mover = this.mover.value;
    if (!mover) return t('board.no-move-now');
    const move = text.trim();
    const ply = this.shown.value;
    const drop = ply.position.pockets && variantRules.value?.dropWritten(move);
    const problem =
      drop && variantRules.value?.dropProblem(ply.position, mover === 'both' ? ply.position.turn : mover, drop);
    if (problem) return problem;
    if (mover === 'both' || this.canMove.value) {
      const uci = afterWritten(ply, move)?.uci;
      if (!uci) return variantRules.value?.compulsion(ply) ?? t('board.illegal', { move });
      this.game.play(uci);
    } else {
      if (!this.allowsPremoves.value) return t('board.not-your-turn');
      const uci = drop ? makeUci(drop) : premoveWritten(ply, mover, move);
      if (!uci) return t('board.illegal-premove', { move });
      this.game.setPremove?.(uci);
    }
    return undefined;
  }

  confirm(): void {
    const uci = this.staged.value?.uci;
    if (uci) this.game.play(uci);
  }

  cancel(): void {
    batch(() => {
      this.promoting.value = undefined;
      this.staged.value = undefined;
      this.held.value = undefined;
      this.clearPremove();
    });
  }

  private clearPremove(): void {
    if (this.game.premove?.value) this.game.setPremove?.(undefined);
  }

  private submit(uci: string): void {
    if (!this.canMove.value) {
      if (this.allowsPremoves.value) this.game.setPremove?.(uci);
      return;
    }
    const next = after(this.shown.value, uci);
    if (!next?.uci) return;
    if (settings.value.confirmMoves && !this.game.branches) this.staged.value = next;
    else this.game.play(next.uci);
  }

  /** The chooser of a premoved promotion outlives the opponent's move, as long as the pawn can still go there. */
  private dropOutdated(): void {
    this.staged.value = undefined;
    // So does a held piece, as long as the pocket has it.
    const held = this.held.value;
    if (held && (this.mover.value !== held.color || !this.shown.value.position.pockets?.[held.color][held.role]))
      this.held.value = undefined;
    const isStillLegal = this.canMove.value && after(this.shown.value, `${this.promoting.value}q`);
    if (!isStillLegal) this.promoting.value = undefined;
  }
}
