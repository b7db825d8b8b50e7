// The analysis board.
import type { DrawShape } from '@lichess-org/chessground/draw';
import { useComputed } from '@preact/signals';
import { ArrowUpToLine, Download, FilePlus, Grid2x2Plus, Trash2, Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { path } from '../api/http.ts';
import { squaresOf } from '../board/ground.ts';
import { arrow, Gauge } from '../engine/gauge.tsx';
import { takeQuery } from '../shell/location.ts';
import { messageOf } from '../shell/notices.ts';
import { Navigation } from '../table/navigation.tsx';
import { PlayerBar } from '../table/player-bar.tsx';
import { Table } from '../table/table.tsx';
import { Button } from '../ui/controls.tsx';
import { Confirm } from '../ui/dialog.tsx';
import { useLoaded, useOwned } from '../ui/lifetime.ts';
import { DeadEnd, Waiting } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Book, EngineLines } from './engine-lines.tsx';
import { nameIn, ReviewPane } from './review-pane.tsx';
import { type Opened, openFrom, studyAt } from './sources.ts';
import { Analysis, engineChoice } from './state.ts';
import { ExportDialog, ImportDialog } from './transfer.tsx';
import { glyphOf, isOnMainLine, type Study } from './tree.ts';
import { TreeView } from './tree-view.tsx';

const TABS = ['Moves', 'Review', 'Book'] as const;
const VERDICT_COLOURS = { Blunder: '#b23a2c', Mistake: '#b8600a', Inaccuracy: '#2f6a9e' };

/** The engine's move from here and, on a marked move, its glyph and the move that was better. */
function useArrows(analysis: Analysis): DrawShape[] {
  const best = useComputed(() => analysis.evaluator.evaluation.value?.variations[0]?.moves[0]).value;
  const judged = analysis.judgements.value.find(({ node }) => node === analysis.node.value);
  return useMemo(() => {
    const shapes = best ? [arrow(best, judged?.verdict ? 'paleBlue' : 'blue')] : [];
    if (!judged?.verdict) return shapes;
    const label = { text: glyphOf(judged.node), fill: VERDICT_COLOURS[judged.verdict.name] };
    return [...shapes, arrow(judged.best[0] ?? '', 'green'), { orig: squaresOf(judged.node.uci ?? '')[1], label }];
  }, [best, judged]);
}

function Tools({ analysis, onStudy }: { analysis: Analysis; onStudy: (study: Study) => void }): VNode {
  const [dialog, setDialog] = useState<'import' | 'export' | 'new' | 'delete' | undefined>(undefined);
  const close = (): void => setDialog(undefined);
  void analysis.line.value;
  const node = analysis.node.value;
  const clear = (): void => onStudy(studyAt());
  const remove = (): void => analysis.remove();
  return (
    <div class="tools minor">
      {isOnMainLine(node) ? (
        <Button
          label="New"
          icon={FilePlus}
          look="tool"
          onClick={analysis.study.root.children.length ? () => setDialog('new') : clear}
        />
      ) : (
        <Button label="Main line" icon={ArrowUpToLine} look="tool" onClick={() => analysis.promote()} />
      )}
      <Button
        label="Delete"
        icon={Trash2}
        look="tool"
        disabled={!node.parent}
        onClick={node.children.length ? () => setDialog('delete') : remove}
      />
      <Button label="Set up" icon={Grid2x2Plus} look="tool" href={path`/editor?fen=${node.fen}`} />
      <Button label="Import" icon={Upload} look="tool" onClick={() => setDialog('import')} />
      <Button label="Export" icon={Download} look="tool" onClick={() => setDialog('export')} />
      {dialog === 'new' && <Confirm question="Clear these moves?" answer="Clear" onConfirm={clear} onClose={close} />}
      {dialog === 'delete' && (
        <Confirm question={`Delete ${node.san} and all after it?`} answer="Delete" onConfirm={remove} onClose={close} />
      )}
      {dialog === 'import' && <ImportDialog onStudy={onStudy} onClose={close} />}
      {dialog === 'export' && <ExportDialog analysis={analysis} onClose={close} />}
    </div>
  );
}

function AnalysisBoard({ opened, onStudy }: { opened: Opened; onStudy: (study: Study) => void }): VNode {
  const analysis = useOwned(() => new Analysis(opened.study, opened.side));
  const [tab, setTab] = useState<(typeof TABS)[number]>(opened.startsReview ? 'Review' : 'Moves');
  useEffect(() => {
    if (opened.startsReview) void analysis.startReview();
  }, [opened, analysis]);
  const { board, evaluator, study } = analysis;
  const { position } = board.shown.value;
  const turn = position.isEnd() ? undefined : position.turn;
  return (
    <Table
      title="Analysis"
      board={board}
      arrows={useArrows(analysis)}
      gauge={engineChoice.value.isOn && <Gauge evaluator={evaluator} orientation={board.orientation.value} />}
      player={(color) => (
        <PlayerBar board={board} color={color} name={<bdi>{nameIn(study, color)}</bdi>} isToMove={color === turn} />
      )}
    >
      <EngineLines analysis={analysis} isMinor={tab === 'Review'} />
      <Tabs tabs={Object.fromEntries(TABS.map((name) => [name, name]))} current={tab} onChange={setTab}>
        {tab === 'Moves' && <TreeView analysis={analysis} />}
        {tab === 'Review' && <ReviewPane analysis={analysis} />}
        {tab === 'Book' && <Book analysis={analysis} />}
      </Tabs>
      <Navigation board={board} />
      <Tools analysis={analysis} onStudy={onStudy} />
    </Table>
  );
}

export function AnalysisPage(): VNode {
  const [query] = useState(takeQuery);
  const first = useLoaded('first', () => openFrom(query));
  const [{ replacement, count }, setReplaced] = useState<{ replacement?: Opened; count: number }>({ count: 0 });
  const replace = (study: Study): void => setReplaced({ replacement: { study, side: 'white' }, count: count + 1 });
  const opened = replacement ?? first.value;
  if (opened) return <AnalysisBoard key={count} opened={opened} onStudy={replace} />;
  if (!first.error) return <Waiting />;
  return (
    <DeadEnd title="Nothing to analyse" why={messageOf(first.error)}>
      <Button label="Open an empty board" look="primary" onClick={() => replace(studyAt())} />
    </DeadEnd>
  );
}
