// Moves in words: reads SAN or UCI as people type it, and says a move aloud.

import { parseSan } from 'chessops/san';
import type { Piece, Role } from 'chessops/types';
import { charToRole } from 'chessops/util';
import { t } from '../language/translate.ts';
import { after, moverOf, type Ply, uciOf } from './line.ts';
import { sideName } from './result.ts';
import { variantRules } from './variant-rules.ts';

const FIGURINES = '♔♕♖♗♘♚♛♜♝♞';

/** The one spelling that chessops reads, for the many that print and keyboards have. */
export function plainSan(text: string): string {
  return text
    .replace(/[♔-♟]/g, (figurine) => 'KQRBN'[FIGURINES.indexOf(figurine) % 5] ?? '')
    .replace(/e\.p\.|[\s+#!?]/g, '')
    .replace(/[‐-―−]/g, '-')
    .replace(/[×:X]/, 'x')
    .replace(/^[0o]-?[0o](-?[0o])?$/i, (_castling, long) => (long ? 'O-O-O' : 'O-O'));
}

function afterSan(ply: Ply, san: string): Ply | undefined {
  const move = parseSan(ply.position, san);
  return move && after(ply, uciOf(ply, move));
}

/** The position after a written move. Letter case matters only where it tells a b-pawn from a bishop. */
export function afterWritten(ply: Ply, text: string): Ply | undefined {
  const san = plainSan(text);
  const lower = san.toLowerCase();
  const asPiece = lower.charAt(0).toUpperCase() + lower.slice(1);
  return afterSan(ply, san) ?? after(ply, lower.replace(/[-=]/g, '')) ?? afterSan(ply, lower) ?? afterSan(ply, asPiece);
}

export const roleName = (role: Role): string => t(`chess.role.${role}`);

export const pieceName = ({ color, role }: Piece): string => t(`chess.piece.${role}`, { color });

function moveWords(san: string): string {
  if (san === '--') return t('chess.passes');
  if (san.startsWith('O')) return san.startsWith('O-O-O') ? t('chess.castles-long') : t('chess.castles-short');
  const [, letter = '', from, takes, to = '', becomes = ''] = san.match(/^([KQRBN])?(.*?)(x)?([a-h]\d)(?:=(.))?/) ?? [];
  const [role, promotion] = [charToRole(letter), charToRole(becomes)];
  if (from === '@') return t('chess.drops', { piece: roleName(role ?? 'pawn'), to });
  const piece = [role && roleName(role), from].filter(Boolean).join(' ');
  const move = takes ? t('chess.takes', { piece, to }) : `${piece} ${to}`.trim();
  return promotion ? t('chess.promotes', { move, role: roleName(promotion) }) : move;
}

export function spoken(ply: Ply): string {
  // SAN has # for any win, also by a variant's own rule.
  const check = ply.position.isCheck() ? 'check' : 'none';
  const threat = ply.position.isCheckmate() ? 'mate' : check;
  const move = t('chess.spoken', { side: sideName(moverOf(ply)), move: moveWords(ply.san ?? ''), threat });
  return [move, variantRules.value?.aftermath(ply)].filter(Boolean).join('. ');
}
