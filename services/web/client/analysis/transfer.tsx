// Games and positions in and out, as PGN and FEN.
import { Bot, Download, Users } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../api/http.ts';
import { InputError } from '../chess/fen.ts';
import { Button, Form, Problem, Select } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { CopyField, saveAsFile } from '../ui/share.tsx';
import { looksLikeFen, MAX_CHARACTERS, type RawGame, readGame, splitGames } from './pgn-reader.ts';
import { writePgn } from './pgn-writer.ts';
import { studyAt } from './sources.ts';
import type { Analysis } from './state.ts';
import type { Study } from './tree.ts';

const gameLabel = ({ tags }: RawGame, index: number): string =>
  `${index + 1}. ${tags.get('White') ?? '?'} – ${tags.get('Black') ?? '?'} ${tags.get('Result') ?? ''}`;

export function ImportDialog({ onStudy, onClose }: Closable & { onStudy: (study: Study) => void }): VNode {
  const [text, setText] = useState('');
  /** Set once the text has turned out to hold several games. */
  const [games, setGames] = useState<RawGame[] | undefined>(undefined);
  const [chosen, setChosen] = useState('0');
  const attempt = useAttempt();

  const edit = (next: string): void => {
    setText(next);
    setGames(undefined);
    setChosen('0');
  };
  const open = (source: string, picked?: RawGame): void => {
    const found = picked ? [picked] : looksLikeFen(source) ? [] : splitGames(source);
    if (found.length > 1) setGames(found);
    else onStudy(found[0] ? readGame(found[0]) : studyAt(source));
  };
  const openFile = async (file: File | undefined): Promise<void> => {
    if (!file) return;
    if (file.size > MAX_CHARACTERS) throw new InputError('That file is larger than 2 MB. Import a part of it.');
    const content = await file.text();
    edit(content);
    open(content);
  };
  return (
    <Dialog title="Import" onClose={onClose}>
      <Form onSubmit={() => attempt.run(() => open(text, games?.[Number(chosen)]))}>
        <label class="field">
          <span>PGN or FEN</span>
          <textarea
            rows={7}
            spellcheck={false}
            placeholder="1. e4 e5 2. Nf3 …"
            value={text}
            onInput={(event) => edit(event.currentTarget.value)}
          />
        </label>
        <label class="field">
          <span>Or a file</span>
          <input
            type="file"
            accept=".pgn,.fen,.txt"
            onChange={({ currentTarget }) => attempt.run(() => openFile(currentTarget.files?.[0]))}
          />
        </label>
        {games && (
          <Select
            label={`Which of these ${games.length} games?`}
            options={Object.fromEntries(games.map(gameLabel).entries())}
            value={chosen}
            onChange={setChosen}
          />
        )}
        <Problem text={attempt.problem} />
        <Button label="Load" look="primary" />
      </Form>
    </Dialog>
  );
}

export function PlayFrom({ fen }: { fen: string }): VNode {
  return (
    <div class="row even">
      <Button label="Play the computer" icon={Bot} href={path`/computer?fen=${fen}`} />
      <Button label="Play on this device" icon={Users} href={path`/local?fen=${fen}`} />
    </div>
  );
}

export function ExportDialog({ analysis, onClose }: Closable & { analysis: Analysis }): VNode {
  const pgn = writePgn(analysis.study);
  const { fen } = analysis.node.value;
  return (
    <Dialog title="Export" onClose={onClose}>
      <CopyField label="PGN" text={pgn} rows={6} />
      <Button label="Download PGN" icon={Download} onClick={() => saveAsFile('analysis.pgn', pgn)} />
      <CopyField label="FEN" text={fen} />
      <PlayFrom fen={fen} />
    </Dialog>
  );
}
