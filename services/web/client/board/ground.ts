// Keeps a chessground, which draws and drags the pieces, in step with a BoardState.
import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import type { Config } from '@lichess-org/chessground/config';
import { start as startDrawing } from '@lichess-org/chessground/draw';
import type { Key, MouchEvent } from '@lichess-org/chessground/types';
import { effect, signal } from '@preact/signals';
import { chessgroundDests } from 'chessops/compat';
import type { SquareName } from 'chessops/types';
import { PASS } from '../chess/line.ts';
import type { BoardState } from './state.ts';

/** A drop has its one square twice. */
export function squaresOf(uci: string): [SquareName, SquareName] {
  const to = uci.slice(2, 4) as SquareName;
  return [uci[1] === '@' ? to : (uci.slice(0, 2) as SquareName), to];
}

/** A chessground with the look and the fixes that every board here needs. `frame` is its parent. */
export function createGround(element: HTMLElement, frame: HTMLElement, config: Config): Api {
  const ground = Chessground(element, {
    coordinates: false,
    addDimensionsCssVarsTo: frame,
    animation: { enabled: !matchMedia('(prefers-reduced-motion: reduce)').matches, duration: 170 },
    ...config,
  });
  // chessground measures the board again only on a resize or a scroll, but a banner can move it without either.
  element.addEventListener('pointerdown', () => ground.state.dom.bounds.clear(), { capture: true });
  return ground;
}

export function bindGround(element: HTMLElement, frame: HTMLElement, board: BoardState): [Api, () => void] {
  // chessground moves a piece before it tells us, so it is put right after each attempt, taken or not.
  const attempts = signal(0);
  const attempt = (from: Key, to: Key): void => {
    board.attempt(from as SquareName, to as SquareName);
    attempts.value++;
  };
  const ground = createGround(element, frame, {
    fen: board.shown.peek().fen,
    orientation: board.facing.peek(),
    events: { select: (key) => board.drop(key as SquareName) },
    movable: { free: false, events: { after: attempt } },
    premovable: { events: { set: attempt, unset: () => board.game.setPremove?.(undefined) } },
    drawable: { defaultSnapToValidMove: false, eraseOnMovablePieceClick: true },
  });

  const drawInstead = (event: Event): void => {
    if (board.pencil.value) startDrawing(ground.state, event as MouchEvent);
  };
  element.addEventListener('mousedown', drawInstead, { capture: true });
  element.addEventListener('touchstart', drawInstead, { capture: true, passive: false });

  let drawnFen = '';
  const stop = effect(() => {
    void attempts.value;
    const { fen, position, uci } = board.staged.value ?? board.shown.value;
    const mover = board.staged.value || board.promoting.value ? undefined : board.mover.value;
    const premove = board.game.premove?.value;
    // Setting a FEN wipes the player's arrows, and would pull a promoting pawn back from under its chooser.
    const isDrawn = fen === drawnFen && (board.promoting.value || fen.split(/[ []/)[0] === ground.getFen());
    drawnFen = fen;
    ground.state.premovable.current = premove ? squaresOf(premove) : undefined;
    if (!mover || board.held.value) ground.selectSquare(null);
    ground.set({
      ...(isDrawn ? {} : { fen }),
      orientation: board.facing.value,
      turnColor: position.turn,
      check: position.isCheck(),
      lastMove: uci && uci !== PASS ? squaresOf(uci) : undefined,
      movable: {
        color: mover === 'both' ? position.turn : mover,
        dests: mover && board.canMove.value ? chessgroundDests(position) : new Map(),
      },
      premovable: { enabled: board.allowsPremoves.value },
    });
  });
  return [
    ground,
    () => {
      stop();
      ground.destroy();
    },
  ];
}
