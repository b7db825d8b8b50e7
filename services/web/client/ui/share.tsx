// Ways to take text out of the page: copy it, show it as a QR code, or save it as a file.
import { Copy, Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { requestPatiently } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { notify, notifyFailure } from '../shell/notices.ts';
import { Button, type ButtonProps } from './controls.tsx';
import { useAttempt, useLoaded } from './lifetime.ts';

export function CopyField({ label, text, rows }: { label: string; text: string; rows?: number }): VNode {
  const id = useId();
  const field = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const copy = (): void => {
    field.current?.select();
    // Unlike navigator.clipboard, this also works over plain HTTP.
    notify(document.execCommand('copy') ? t('ui.copied') : t('ui.selected'));
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="row tight">
        {rows ? (
          <textarea id={id} ref={field} rows={rows} dir="ltr" readOnly value={text} />
        ) : (
          <input id={id} ref={field} type="text" dir="ltr" readOnly value={text} />
        )}
        <Button label={t('ui.copy', { label })} icon={Copy} look="icon" onClick={copy} />
      </div>
    </div>
  );
}

/** Few visitors need the encoder, so it comes apart. The link below serves meanwhile. */
export function QrCode({ text, label = t('lobby.qr') }: { text: string; label?: string }): VNode {
  const code = useLoaded(text, async () => (await import('uqr')).encode(text, { border: 3 }));
  const { size, data } = code.value ?? { size: 1, data: [] };
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label}>
      <path d={modules.join('')} />
    </svg>
  );
}

export function saveAsFile(name: string, content: string | Blob): void {
  const link = document.createElement('a');
  // A browser would add `.txt` to the name of a file that it takes for plain text.
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A plain link would carry no token, and get what a visitor gets. */
export function DownloadButton({ route, name, ...button }: ButtonProps & { route: string; name: string }): VNode {
  const { busy, run } = useAttempt();
  const download = (): Promise<void> =>
    requestPatiently<string | Blob>('GET', route).then((content) => saveAsFile(name, content), notifyFailure);
  return <Button icon={Download} {...button} disabled={busy} onClick={() => run(download)} />;
}
