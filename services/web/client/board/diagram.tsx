// A small picture of a position, for lists of games. It costs far less than a board that can be played on.
import { parseFen } from 'chessops/fen';
import type { Color } from 'chessops/types';
import { makeSquare } from 'chessops/util';
import type { VNode } from 'preact';
import { squaresOf } from './ground.ts';
import { squaresSeenBy } from './squares.tsx';

export function Diagram({ fen, lastMove, side = 'white' }: { fen: string; lastMove?: string; side?: Color }): VNode {
  const { board } = parseFen(fen).unwrap();
  const touched = squaresOf(lastMove ?? '');
  return (
    <div class="diagram" aria-hidden="true">
      {squaresSeenBy(side).map((square) => {
        const piece = board.get(square);
        const classes = [
          piece && `piece ${piece.color} ${piece.role}`,
          touched.includes(makeSquare(square)) && 'touched',
        ];
        return <i key={square} class={classes.filter(Boolean).join(' ')} />;
      })}
    </div>
  );
}
