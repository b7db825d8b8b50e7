// Takes a list that is dropped, chosen as a file or pasted. Text is decoded here, so the server always gets UTF-8.
import { FileSpreadsheet, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { randomId } from '../api/identity.ts';
import { Refusal } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { Button, Problem, Select, TextField } from '../ui/controls.tsx';
import { encodings, guessEncoding } from '../ui/encodings.ts';
import { useAttempt } from '../ui/lifetime.ts';
import { useSettled } from '../ui/settled.ts';
import { checkSize, FileDrop, useDrop } from './file-drop.tsx';

export interface List {
  /** Changes when the bytes do. */
  id: string;
  body: Blob;
}

export const listOf = (content: BlobPart): List => ({ id: randomId(), body: new Blob([content]) });

interface Opened {
  name: string;
  bytes: ArrayBuffer;
  /** A workbook has none. */
  encoding?: string;
  isGuess: boolean;
}

async function open(file: File): Promise<Opened> {
  checkSize(file);
  if (/\.(xls|ods|numbers|docx?|pdf)$/i.test(file.name)) throw new Refusal(t('members.wrong-kind'));
  const bytes = await file.arrayBuffer();
  const isWorkbook = new TextDecoder().decode(bytes.slice(0, 4)) === 'PK\x03\x04';
  const encoding = isWorkbook ? undefined : guessEncoding(bytes);
  return { name: file.name, bytes, encoding, isGuess: !!encoding && !encoding.startsWith('utf') };
}

export function ListSource({
  example,
  onChange,
}: {
  example: string;
  onChange: (list: List | undefined) => void;
}): VNode {
  const [file, setFile] = useState<Opened | undefined>(undefined);
  const [typed, setTyped] = useState('');
  const text = useSettled(typed);
  const attempt = useAttempt();
  const take = (chosen: File | undefined): void => chosen && attempt.run(async () => setFile(await open(chosen)));
  const isOver = useDrop(take);
  const list = useMemo(() => {
    if (file) return listOf(file.encoding ? new TextDecoder(file.encoding).decode(file.bytes) : file.bytes);
    return text.trim() ? listOf(text) : undefined;
  }, [file, text]);
  useEffect(() => onChange(list), [list]);
  return (
    <div class="stack">
      {file ? (
        <div class="entry">
          <FileSpreadsheet size={24} />
          <div>
            <b>
              <bdi>{file.name}</bdi>
            </b>
          </div>
          <Button label={t('members.other-list')} icon={X} onClick={() => setFile(undefined)} />
        </div>
      ) : (
        <div class="pair wide">
          <FileDrop kinds={t('members.drop-kinds')} accept=".csv,.tsv,.txt,.xlsx" isOver={isOver} onFile={take} />
          <TextField label={t('members.paste')} rows={5} placeholder={example} value={typed} onChange={setTyped} />
        </div>
      )}
      {file?.encoding && file.isGuess && (
        <div class="stack tight">
          <Select
            label={t('pgn.encoding')}
            options={encodings()}
            value={file.encoding}
            onChange={(encoding) => setFile({ ...file, encoding })}
          />
          <small>{t('members.check-encoding')}</small>
        </div>
      )}
      <Problem text={attempt.problem} />
    </div>
  );
}
