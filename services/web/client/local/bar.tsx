// What same-device and computer games share on screen: the players' strips, and saving on the way out.
import type { Color } from 'chessops/types';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { BoardState } from '../board/state.ts';
import { useWakeLock } from '../shell/tab.ts';
import { useCommentary } from '../table/commentary.ts';
import { PlayerBar } from '../table/player-bar.tsx';
import type { LocalGame } from './game.ts';

interface Props {
  game: LocalGame;
  board: BoardState;
  color: Color;
  name: ComponentChildren;
}

export function LocalBar({ game, ...bar }: Props): VNode {
  const isToMove = !game.result.value && game.turn === bar.color;
  return <PlayerBar {...bar} isToMove={isToMove} clock={game.clock.value} control={game.control} />;
}

export function useLocalGame(game: LocalGame, sides: Color | 'both'): void {
  useCommentary(game, sides);
  useWakeLock(!game.result.value);
  useLayoutEffect(() => {
    game.persist();
    const saveClock = (): void => game.saveClock();
    addEventListener('pagehide', saveClock);
    return () => removeEventListener('pagehide', saveClock);
  }, [game]);
}
