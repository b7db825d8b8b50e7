// Decides which analysis the board opens on. Opening one never replaces another.
import type { Color } from 'chessops/types';
import { load } from '../shell/storage.ts';
import { glanceAt, readSaved } from './pgn-reader.ts';
import { writePgn, writeTags } from './pgn-writer.ts';
import { newKey, type Saved, shelved } from './shelf.ts';
import { studyAt } from './sources.ts';
import { continuation, type Study } from './tree.ts';

export interface Opened extends Omit<Saved, 'pgn'> {
  readonly key: string;
  readonly study: Study;
}

/** A key that the shelf does not have opens an empty board. */
export function openKey(key = newKey()): Opened {
  const saved = load<Saved>(key);
  return { side: 'white', ...saved, key, study: saved ? readSaved(saved.pgn) : studyAt() };
}

/** A game or position that was opened before comes back with its variations and its review. */
export function openGame(study: Study, side: Color): Opened {
  const tags = writeTags(study);
  const moves = continuation(study.root).map(({ san }) => san);
  const twin = shelved().find(({ pgn }) => pgn.startsWith(tags) && `${glanceAt(pgn).moves}` === `${moves}`);
  return twin ? { ...openKey(twin.key), side } : { key: newKey(), study, side, isUntouched: true };
}

export function openImport(study: Study): Opened {
  const pgn = writePgn(study);
  const twin = shelved().find((saved) => saved.pgn === pgn);
  return { ...twin, key: twin?.key ?? newKey(), study, side: twin?.side ?? 'white', isUntouched: false };
}
