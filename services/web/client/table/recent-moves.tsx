// On a phone, where the score sheet is out of sight: the moves in one row beneath the board, the latest in view.
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { BoardState } from '../board/state.ts';
import { moverOf, numberLabel } from '../chess/line.ts';

/** As in `styles/table.css`, where the panel goes beneath the board. */
const narrow = matchMedia('(width < 900px) and (orientation: portrait), (width < 600px)');
const isNarrow = signal(narrow.matches);
narrow.addEventListener('change', () => {
  isNarrow.value = narrow.matches;
});

export function RecentMoves({ board }: { board: BoardState }): VNode | null {
  const strip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = strip.current;
    const current = row?.querySelector<HTMLElement>('[aria-current=true]');
    row?.scrollTo({ left: current ? current.offsetLeft - (row.clientWidth - current.offsetWidth) / 2 : 0 });
  }, [isNarrow.value, board.shown.value]);
  if (!isNarrow.value) return null;
  return (
    // A screen reader has the score sheet, and need not hear every move twice.
    <div ref={strip} class="recent" dir="ltr" aria-hidden="true">
      {board.game.line.value.slice(1).map((ply, index) => (
        <button key={index} type="button" tabIndex={-1} onClick={() => board.view(index + 1)}>
          <span class="move" aria-current={index + 1 === board.index.value}>
            {(index === 0 || moverOf(ply) === 'white') && <span class="soft">{numberLabel(ply)} </span>}
            {ply.san}
          </span>
        </button>
      ))}
    </div>
  );
}
