// The strip of controls that every board has: step through the moves, flip, draw, and type a move.
import { ArrowDownUp, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Keyboard, Pencil } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { BoardState } from '../board/state.ts';
import { numberLabel } from '../chess/line.ts';
import { spoken } from '../chess/notation.ts';
import { announce } from '../shell/notices.ts';
import { changeSettings, settings } from '../shell/settings.ts';
import { useShortcuts } from '../shell/tab.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';

function MoveField({ board }: { board: BoardState }): VNode {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const submit = (): void => {
    if (!text.trim()) return;
    const refusal = board.type(text);
    setProblem(refusal);
    if (!refusal) setText('');
  };
  return (
    <Form class="move-field" onSubmit={submit}>
      <TextField
        label="Type a move"
        unlabelled
        placeholder="Type a move: e4, Nf3, g1f3"
        maxLength={16}
        value={text}
        onChange={setText}
      />
      <Problem text={problem} />
    </Form>
  );
}

export function Navigation({ board, watching }: { board: BoardState; watching?: boolean }): VNode {
  const strip = useRef<HTMLDivElement>(null);
  const go = (index: number): void => {
    board.view(index);
    const ply = board.shown.value;
    announce(ply.san ? `${numberLabel(ply)} ${spoken(ply)}` : 'Starting position');
  };
  const steps = {
    Home: () => go(0),
    ArrowLeft: () => go(board.index.value - 1),
    ArrowRight: () => go(board.index.value + 1),
    End: () => go(Infinity),
  };
  const showMoveField = (typedMoves: boolean): void => {
    changeSettings({ typedMoves });
    requestAnimationFrame(() => strip.current?.querySelector('input')?.focus());
  };
  useShortcuts({ ...steps, f: () => board.flip(), m: () => showMoveField(true) });

  const isFirst = board.index.value === 0;
  const isLast = board.isLive.value;
  const { typedMoves } = settings.value;
  const togglePencil = (): void => {
    board.pencil.value = !board.pencil.value;
  };
  return (
    <div ref={strip} class="navigation">
      <div class="toolbar">
        <Button label="First move" icon={ChevronFirst} look="icon" disabled={isFirst} onClick={steps.Home} />
        <Button label="Previous move" icon={ChevronLeft} look="icon" disabled={isFirst} onClick={steps.ArrowLeft} />
        <Button label="Next move" icon={ChevronRight} look="icon" disabled={isLast} onClick={steps.ArrowRight} />
        <Button label="Last move" icon={ChevronLast} look="icon" disabled={isLast} onClick={steps.End} />
        <Button label="Flip the board" icon={ArrowDownUp} look="icon" onClick={() => board.flip()} />
        <Button
          label="Draw on the board"
          icon={Pencil}
          look="icon"
          pressed={board.pencil.value}
          onClick={togglePencil}
        />
        {!watching && (
          <Button
            label="Type moves"
            icon={Keyboard}
            look="icon"
            pressed={typedMoves}
            onClick={() => showMoveField(!typedMoves)}
          />
        )}
      </div>
      {typedMoves && !watching && <MoveField board={board} />}
    </div>
  );
}
