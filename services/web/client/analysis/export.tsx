// A game or a position on its way out: as PGN, as FEN, or to another board.
import { Bot, Download, Users } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { path } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { Button } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { CopyField, saveAsFile } from '../ui/share.tsx';
import { writePgn } from './pgn-writer.ts';
import type { Study } from './tree.ts';

export function PlayFrom({ fen }: { fen: string }): VNode {
  return (
    <div class="row even">
      <Button label={t('computer.title')} icon={Bot} href={path`/computer?fen=${fen}`} />
      <Button label={t('local.play-here')} icon={Users} href={path`/local?fen=${fen}`} />
    </div>
  );
}

interface Props extends Closable {
  study: Study;
  fen: string;
  fileName: string;
  /** Choices about what is exported. */
  options?: ComponentChildren;
  children?: ComponentChildren;
}

export function ExportDialog({ study, fen, fileName, options, children, onClose }: Props): VNode {
  const pgn = writePgn(study);
  return (
    <Dialog title={t('pgn.export')} class="transfer" onClose={onClose}>
      <CopyField label="PGN" text={pgn} rows={6} />
      {options}
      <Button label={t('pgn.download')} icon={Download} onClick={() => saveAsFile(fileName, pgn)} />
      <CopyField label="FEN" text={fen} />
      {children}
    </Dialog>
  );
}
