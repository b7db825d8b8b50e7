// The strip of controls that every board has: step through the moves, flip, draw, and type a move.

import { ArrowDownUp, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Keyboard, Pencil } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { BoardState } from '../board/state.ts';
import { numberLabel } from '../chess/line.ts';
import { spoken } from '../chess/notation.ts';
import { t } from '../language/translate.ts';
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
  const cameFrom = useRef<HTMLElement | null>(null);
  const onFocusIn = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget) cameFrom.current = relatedTarget as HTMLElement;
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key !== 'Escape') return;
    setText('');
    setProblem(undefined);
    board.cancel();
    (cameFrom.current?.isConnected ? cameFrom.current : document.querySelector('main'))?.focus({ preventScroll: true });
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these events come from the field inside.
    <div onFocusIn={onFocusIn} onKeyDown={onKeyDown}>
      <Form class="move-field" onSubmit={submit}>
        <TextField
          label={t('table.type-move')}
          unlabelled
          placeholder={t('table.type-move-example')}
          maxLength={16}
          value={text}
          onChange={setText}
        />
        <Problem text={problem} />
      </Form>
    </div>
  );
}

export function Navigation({ board, watching }: { board: BoardState; watching?: boolean }): VNode {
  const strip = useRef<HTMLDivElement>(null);
  const go = (index: number): void => {
    board.view(index);
    const ply = board.shown.value;
    announce(ply.san ? `${numberLabel(ply)} ${spoken(ply)}` : t('table.starting-position'));
  };
  const steps = {
    Home: () => go(0),
    ArrowLeft: () => go(board.index.value - 1),
    ArrowRight: () => go(board.index.value + 1),
    End: () => go(Infinity),
  };
  const [requests, setRequests] = useState(0);
  const showMoveField = (typedMoves: boolean): void => {
    changeSettings({ typedMoves });
    setRequests(requests + 1);
  };
  // Without waiting for a frame, in which a quick typist's next key would be taken for a shortcut.
  useLayoutEffect(() => {
    if (requests > 0) strip.current?.querySelector('input')?.focus();
  }, [requests]);
  useShortcuts({ ...steps, f: () => board.flip(), m: () => showMoveField(true) });

  const isFirst = board.index.value === 0;
  const isLast = board.isLive.value;
  const { typedMoves } = settings.value;
  const togglePencil = (): void => {
    board.pencil.value = !board.pencil.value;
  };
  return (
    <div ref={strip} class="navigation">
      <div class="toolbar" dir="ltr">
        <Button label={t('table.first')} icon={ChevronFirst} look="icon" disabled={isFirst} onClick={steps.Home} />
        <Button
          label={t('table.previous')}
          icon={ChevronLeft}
          look="icon"
          disabled={isFirst}
          onClick={steps.ArrowLeft}
        />
        <Button label={t('table.next')} icon={ChevronRight} look="icon" disabled={isLast} onClick={steps.ArrowRight} />
        <Button label={t('table.last')} icon={ChevronLast} look="icon" disabled={isLast} onClick={steps.End} />
        <Button label={t('table.flip')} icon={ArrowDownUp} look="icon" onClick={() => board.flip()} />
        <Button
          label={t('table.pencil')}
          icon={Pencil}
          look="icon"
          pressed={board.pencil.value}
          onClick={togglePencil}
        />
        {!watching && (
          <Button
            label={t('table.type-moves')}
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
