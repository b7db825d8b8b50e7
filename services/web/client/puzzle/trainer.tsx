// A puzzle's board and panel.
import type { DrawShape } from '@lichess-org/chessground/draw';
import { ArrowRight, Eye, Lightbulb, RotateCcw, SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { path } from '../api/http.ts';
import { squaresOf } from '../board/ground.ts';
import { BoardState } from '../board/state.ts';
import { tip } from '../chess/line.ts';
import { spoken } from '../chess/notation.ts';
import { sideName } from '../chess/result.ts';
import { t } from '../language/translate.ts';
import { announce } from '../shell/notices.ts';
import { playSound } from '../shell/sound.ts';
import { useShortcuts } from '../shell/tab.ts';
import { soundOf } from '../table/commentary.ts';
import { Moves } from '../table/moves.tsx';
import { Navigation } from '../table/navigation.tsx';
import { PlayerBar } from '../table/player-bar.tsx';
import { Prompt, Status } from '../table/status.tsx';
import { Table } from '../table/table.tsx';
import { Button } from '../ui/controls.tsx';
import { useOwned } from '../ui/lifetime.ts';
import { Choices } from './choices.tsx';
import { About, OwnRecord } from './facts.tsx';
import { type Puzzle, Solving } from './solving.ts';
import { supply } from './supply.ts';

function wordsOf({ verdict, hint, attempt, side }: Solving): [headline: string, detail: string] {
  if (hint.value) {
    const { ply, isWhole } = hint.value;
    const [square] = squaresOf(ply.uci ?? '');
    return isWhole
      ? [t('computer.hint-shown', { san: ply.san ?? '' }), t('puzzle.play-it')]
      : [t('puzzle.hint-piece', { square }), t('puzzle.hint-again')];
  }
  switch (verdict.value) {
    case 'none':
      return [t('puzzle.find', { side }), attempt.value ? t('puzzle.practice') : t('puzzle.hint-costs')];
    case 'right':
      return [t('puzzle.right'), t('puzzle.go-on')];
    case 'wrong':
      return [t('puzzle.wrong'), t('puzzle.try-another')];
    case 'solved':
      return [t('puzzle.solved'), attempt.value?.solved ? t('puzzle.first-try') : t('puzzle.not-first-try')];
    case 'shown':
      return [t('puzzle.shown'), t('puzzle.step-through')];
  }
}

function hintShapes(hint: Solving['hint']['value']): DrawShape[] {
  if (!hint?.ply.uci) return [];
  const [orig, dest] = squaresOf(hint.ply.uci);
  return [{ orig, dest: hint.isWhole ? dest : undefined, brush: 'green' }];
}

/** In sounds, and to screen readers. */
function useTelling(solving: Solving, headline: string): void {
  const line = solving.line.value;
  const told = useRef(line.length);
  useEffect(() => {
    if (line.length > told.current) {
      playSound(soundOf(tip(line)));
      announce(spoken(tip(line)));
    }
    told.current = line.length;
  }, [line]);
  const verdict = solving.verdict.value;
  // A second wrong move has the same words as the first.
  const isAwaited = !!solving.mover.value;
  useEffect(() => {
    if (isAwaited ? verdict === 'none' || solving.hint.value : verdict !== 'none') announce(headline);
  }, [headline, isAwaited]);
  useEffect(() => {
    if (verdict === 'solved') playSound('start');
  }, [verdict]);
}

interface Props {
  title: string;
  puzzle: Puzzle;
  onNext: () => void;
}

export function Trainer({ title, puzzle, onNext }: Props): VNode {
  const solving = useOwned(() => new Solving(puzzle, (attempt) => void supply.note(puzzle, attempt)));
  const board = useOwned(() => new BoardState(solving, solving.side));
  const [headline, detail] = wordsOf(solving);
  useTelling(solving, headline);
  const isOver = solving.isOver.value;
  const isSettled = !!solving.attempt.value;
  const hint = board.isLive.value ? solving.hint.value : undefined;
  const arrows = useMemo(() => hintShapes(hint), [hint]);
  const live = (action: 'askHint' | 'reveal' | 'restart') => (): void => {
    board.view(Infinity);
    solving[action]();
  };
  useShortcuts({ h: live('askHint'), n: () => isSettled && onNext() });
  const text = (
    <span class={`said-${hint ? 'none' : solving.verdict.value}`}>
      {headline} <small>{detail}</small>
    </span>
  );
  return (
    <Table
      title={title}
      board={board}
      arrows={arrows}
      player={(color) => (
        <PlayerBar
          board={board}
          color={color}
          name={color === solving.side ? t('computer.you') : sideName(color)}
          isToMove={solving.mover.value === color}
        />
      )}
    >
      <Choices />
      {isOver ? (
        <Prompt text={text}>
          <Button label={t('puzzle.next')} look="primary" onClick={onNext} />
        </Prompt>
      ) : (
        <Status board={board} result={undefined} text={text} />
      )}
      <OwnRecord puzzle={puzzle} />
      {isOver && <About puzzle={puzzle} />}
      <Moves board={board} />
      <Navigation board={board} />
      {isOver ? (
        <div key="over" class="tools">
          <Button label={t('ui.try-again')} icon={RotateCcw} look="tool" onClick={live('restart')} />
          <Button
            label={t('table.analyse')}
            icon={SearchCheck}
            look="tool"
            href={path`/analysis?fen=${solving.question.fen}`}
          />
        </div>
      ) : (
        <div key="solving" class="tools">
          <Button
            label={t('computer.hint')}
            icon={Lightbulb}
            look="tool"
            disabled={!solving.mover.value}
            onClick={live('askHint')}
          />
          <Button label={t('puzzle.solution')} icon={Eye} look="tool" onClick={live('reveal')} />
          {isSettled && <Button label={t('puzzle.next')} icon={ArrowRight} look="tool" onClick={onNext} />}
        </div>
      )}
    </Table>
  );
}
