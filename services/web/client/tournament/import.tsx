// Takes in another program's tournament from a TRF file, to be continued here.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request } from '../api/http.ts';
import { ApiError, Refusal } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { navigate } from '../shell/location.ts';
import { Button, Form, Problem, Select } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { encodings, guessEncoding } from '../ui/encodings.ts';
import { useAttempt } from '../ui/lifetime.ts';
import { pageOf, type Tournament } from './read.ts';
import { unusualNames } from './trf.ts';

const MAX_KIB = 64;

/** Only the server's own words have the line at fault. */
function withLine(error: unknown): never {
  const isOfFile = error instanceof ApiError && error.code === 'bad_request';
  throw isOfFile ? new Refusal(t('tournament.trf-refused', { cause: String(error.cause) })) : error;
}

export function ImportDialog({ onClose }: Closable): VNode {
  const [file, setFile] = useState<{ bytes: ArrayBuffer; encoding: string; isGuess: boolean } | undefined>(undefined);
  const attempt = useAttempt();
  const text = file ? new TextDecoder(file.encoding).decode(file.bytes) : '';
  const open = async (chosen: File | undefined): Promise<void> => {
    setFile(undefined);
    if (!chosen) return;
    if (chosen.size > MAX_KIB * 1024) throw new Refusal(t('tournament.trf-too-large', { most: MAX_KIB }));
    const bytes = await chosen.arrayBuffer();
    const encoding = guessEncoding(bytes);
    setFile({ bytes, encoding, isGuess: encoding !== 'utf-8' });
  };
  const send = async (): Promise<void> =>
    navigate(pageOf(await request<Tournament>('POST', '/tournaments/import', new Blob([text])).catch(withLine)));
  return (
    <Dialog title={t('tournament.import')} onClose={onClose}>
      <Form onSubmit={() => attempt.run(send)}>
        <p class="soft">{t('tournament.import-note')}</p>
        <label class="field">
          <span>{t('tournament.trf-file')}</span>
          <input type="file" onChange={({ currentTarget }) => attempt.run(() => open(currentTarget.files?.[0]))} />
        </label>
        {file?.isGuess && (
          <div class="stack tight">
            <Select
              label={t('pgn.encoding')}
              options={encodings()}
              value={file.encoding}
              onChange={(encoding) => setFile({ ...file, encoding })}
            />
            <small>{t('tournament.check-names', { names: unusualNames(text).slice(0, 3).join(' · ') })}</small>
          </div>
        )}
        <Problem text={attempt.problem} />
        <Button label={t('pgn.load')} look="primary" disabled={attempt.busy || !file} />
      </Form>
    </Dialog>
  );
}
