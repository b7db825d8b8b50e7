// The tool that exports a game of this browser's, finished or not.
import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ExportDialog } from '../analysis/export.tsx';
import type { Study } from '../analysis/tree.ts';
import type { BoardState } from '../board/state.ts';
import { t } from '../language/translate.ts';
import { Button } from '../ui/controls.tsx';

export function ExportTool({ board, study }: { board: BoardState; study: () => Study }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button label={t('pgn.export')} icon={Download} look="tool" onClick={() => setOpen(true)} />
      {isOpen && (
        <ExportDialog study={study()} fen={board.shown.value.fen} fileName="game.pgn" onClose={() => setOpen(false)} />
      )}
    </>
  );
}
