// Moves in words: reads SAN or UCI as people type it, and says a move aloud.
import { parseSan } from 'chessops/san';
import { charToRole } from 'chessops/util';
import { after, moverOf, type Ply, uciOf } from './line.ts';
import { SIDE_NAMES } from './result.ts';

const FIGURINES = '♔♕♖♗♘♚♛♜♝♞';

/** The one spelling that chessops reads, for the many that print and keyboards have. */
function plainSan(text: string): string {
  return text
    .replace(/[♔-♟]/g, (figurine) => 'KQRBN'[FIGURINES.indexOf(figurine) % 5] ?? '')
    .replace(/e\.p\.|[\s+#!?]/g, '')
    .replace(/[‐-―−]/g, '-')
    .replace(/[×:X]/, 'x')
    .replace(/^[0o]-?[0o](-?[0o])?$/i, (_castling, long) => (long ? 'O-O-O' : 'O-O'));
}

function afterSan(ply: Ply, san: string): Ply | undefined {
  const move = parseSan(ply.position, san);
  return move && 'from' in move ? after(ply, uciOf(ply.position, move)) : undefined;
}

/** The position after a written move. Letter case matters only where it tells a b-pawn from a bishop. */
export function afterWritten(ply: Ply, text: string): Ply | undefined {
  const san = plainSan(text);
  const lower = san.toLowerCase();
  const asPiece = lower.charAt(0).toUpperCase() + lower.slice(1);
  return afterSan(ply, san) ?? after(ply, lower.replace(/[-=]/g, '')) ?? afterSan(ply, lower) ?? afterSan(ply, asPiece);
}

export function spoken(ply: Ply): string {
  const words = (ply.san ?? '')
    .replace(/^O-O(-O)?/, (_castling, long) => `castles ${long ? 'queenside' : 'kingside'}`)
    .replace(/x/, ' takes ')
    .replace('=', ' promotes to ')
    .replace(/[KQRBN]/g, (letter) => `${charToRole(letter)} `)
    .replace('+', ', check')
    .replace('#', ', checkmate');
  return `${SIDE_NAMES[moverOf(ply)]}: ${words.replace(/ +/g, ' ').replace(' ,', ',').trim()}`;
}
