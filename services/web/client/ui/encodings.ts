// The encodings that a player can choose for a file, which does not say which it is in.
import { t } from '../language/translate.ts';

export const encodings = (): Record<string, string> => ({
  'utf-8': 'UTF-8',
  'windows-1252': `${t('pgn.western')} (Latin-1, Windows-1252)`,
  'windows-1250': `${t('pgn.central')} (Windows-1250)`,
  'windows-1251': `${t('pgn.cyrillic')} (Windows-1251)`,
  'windows-1256': `${t('pgn.arabic')} (Windows-1256)`,
  'utf-16': 'UTF-16',
});

/** UTF-8 and UTF-16 give themselves away. Of the others, most programs write Windows-1252. */
export function guessEncoding(bytes: ArrayBuffer): string {
  const [first, second] = new Uint8Array(bytes);
  if (first === 0xff && second === 0xfe) return 'utf-16';
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return 'utf-8';
  } catch {
    return 'windows-1252';
  }
}
