// Reads PGN as programs write it and people paste it. chessops's own reader skips whatever it does not know, and so
// takes a German "Sf3" for the pawn move f3; this one accounts for every word, and names the one that is wrong.

import { InputError, impliedVariant, readFen } from '../chess/fen.ts';
import { afterWritten } from '../chess/notation.ts';
import { t } from '../language/translate.ts';
import { startOf } from '../variant/rules.ts';
import { SPELLINGS, variantSpelt } from '../variant/spelling.ts';
import { nagOf } from './annotation.ts';
import { afterPass, branch, MAX_MOVES, type Node, rootAt, type Study } from './tree.ts';

export const MAX_CHARACTERS = 2_000_000;
const MAX_GAMES = 5000;
const MAX_NESTING = 30;

/** Word processors turn hyphens into dashes. */
const DASH = '[-‐-―−]';
/** The signs that may touch a move, because no move ends in one. */
const SIGN = String.raw`=/?∞|[+=]/[+=]|\+/?${DASH}|${DASH}/?\+|[±∓⩲⩱∞□⨀⟳↑→⇆⊕∆⌓]`;
const HALF = '(?:1/2|½|0?[.,]5)';
const TO = String.raw`\s{0,3}(?:${DASH}|:)\s{0,3}`;
/** An F marks a forfeit, as do the signs. "0-0" is missing, because it is also castling. */
const RESULT = String.raw`1F?${TO}0F?|0F?${TO}1F?|${HALF}${TO}${HALF}|1/2|½|\*|0:0|0F-0F|[-+]:[-+]|--\+|\+--|-/-`;
const IN_TAG = String.raw`(?:\\.|[^\\\r\n])`;
/** A long one cannot pass the start of another tag, or a line of unclosed tags would be searched again for each. */
const TAG_VALUE = String.raw`${IN_TAG}{0,200}?|(?:(?!\\?\[\s*\w+\s*["“])${IN_TAG})*?`;
const NULL_MOVE = /^(--|Z0|0000|@@@@)$/;

const TOKEN = new RegExp(
  [
    String.raw`\[\s*(?<tag>\w+)\s*["“](?<value>${TAG_VALUE})["”]\s*\]`,
    String.raw`\{(?<comment>[^}]*)\}`,
    // Taken whole, or each further { would search the rest of the text again.
    String.raw`(?<unclosed>\{)[^}]*`,
    ';(?<remark>.*)',
    '(?<bracket>[()])',
    String.raw`\$(?<nag>\d{1,3})`,
    String.raw`(?<result>${RESULT})(?![\w.])`,
    String.raw`(?<number>(?!0000|0 ${DASH} 0)\d+)(?:\s*[.…]|(?=\s))`,
    // Escaped lines, the end mark of old files, and the separators of print, which say nothing about the moves.
    String.raw`^%.*|[\x1a.…,]|e\.p\.|[-=]{3,}`,
    String.raw`(?<sign>[!?]{1,2}|${SIGN}|\+=|=\+?|(?<=\s)N(?![^\s)]))`,
    '[+#]',
    String.raw`(?<word>0 ${DASH} 0|[-:×xa-h1-8]{1,4}[18]\([QRBN]\)|[^\s(){;$!?,.]+?(?=e\.p\.|${SIGN}|[\s(){;$!?,.]|$)|\S)`,
  ].join('|'),
  'gm',
);

type Token = Partial<
  Record<'tag' | 'value' | 'comment' | 'remark' | 'bracket' | 'nag' | 'sign' | 'result' | 'number' | 'word', string>
> & {
  /** As it was written, with the space before it. */
  readonly source?: string;
};

/** One game of a file, not yet checked. Listing a thousand of these is quick; playing them through is not. */
export interface RawGame {
  readonly tags: Map<string, string>;
  readonly tokens: Token[];
}

const plain = (text: string): string =>
  text
    .replace(/\s/g, '')
    .replace(/[‐-―−]/, '-')
    .replaceAll('½', '1/2');

function plainResult(text: string): string {
  const result = plain(text).replace(':', '-').replaceAll('F', '');
  return /[25]/.test(result) ? '1/2-1/2' : result;
}

/** Drops a last word that is no move but the result, as the "0-0" of a double forfeit is. */
function dropForfeit({ tags, tokens }: RawGame): void {
  const last = tokens.findLastIndex((token) => token.word ?? token.result);
  const word = plain(tokens[last]?.word ?? '');
  const isTooEarlyToCastle = word === '0-0' && !tags.has('FEN') && tokens.findIndex((token) => token.word) === last;
  if (!word || !(isTooEarlyToCastle || word === plain(tags.get('Result') ?? ''))) return;
  tokens.splice(last, 1);
  tags.set('Result', word);
}

const isGame = ({ tags, tokens }: RawGame): boolean => tags.size > 0 || tokens.some((token) => token.word);

function split(text: string): RawGame[] {
  const games: RawGame[] = [];
  let isOver = true;
  let depth = 0;
  let plies = 0;
  let previousEnd = 0;
  for (const match of text.matchAll(TOKEN)) {
    const source = text.slice(previousEnd, match.index + match[0].length);
    const token: Token = Object.assign(match.groups?.unclosed ? { word: '{' } : (match.groups ?? {}), { source });
    const followsBlankLine = /\n\s*\n/.test(text.slice(previousEnd, match.index));
    previousEnd = match.index + match[0].length;
    let game = games.at(-1);
    const isLastWord = (token.comment ?? token.remark) !== undefined && !followsBlankLine;
    // Without a result, a game ends where the next one's tags or first move begin.
    const startsAgain = token.number === '1' && depth === 0 && plies > 1 && followsBlankLine;
    if (!game || (isOver && !isLastWord) || startsAgain || (token.tag && (plies > 0 || game.tags.has(token.tag)))) {
      game = { tags: new Map(), tokens: [] };
      games.push(game);
      isOver = false;
      depth = plies = 0;
    }
    if (token.bracket) depth += token.bracket === '(' ? 1 : -1;
    if (token.word && depth === 0) plies++;
    if (token.tag) game.tags.set(token.tag, (token.value ?? '').replace(/\\(["\\])/g, '$1'));
    else game.tokens.push(token);
    if (token.result && depth === 0) {
      if (token.result !== '*') game.tags.set('Result', plainResult(token.result));
      isOver = true;
    }
  }
  // Comments at the very end belong to the last game.
  const [last, rest] = games.slice(-2);
  if (last && rest && !isGame(rest)) for (const token of rest.tokens) last.tokens.push(token);
  games.forEach(dropForfeit);
  return games.filter(isGame);
}

export function splitGames(text: string): RawGame[] {
  if (text.length > MAX_CHARACTERS) throw new InputError(t('pgn.too-large'));
  const games = split(text);
  if (games.length === 0) throw new InputError(t('pgn.no-game'));
  if (games.length > MAX_GAMES) throw new InputError(t('pgn.too-many-games', { most: MAX_GAMES }));
  return games;
}

const joined = (old: string | undefined, text = ''): string | undefined => {
  const added = text.replace(/\s+/g, ' ').trim();
  return old && added ? `${old} ${added}` : old || added || undefined;
};

function annotate(node: Node, text: string | undefined): void {
  const clock = text?.match(/\[%clk\s+(\d{1,5}):(\d\d?):(\d\d?(?:\.\d+)?)\s*\]/);
  if (clock) node.clockMs = Math.round(1000 * (Number(clock[1]) * 3600 + Number(clock[2]) * 60 + Number(clock[3])));
  node.comment = joined(node.comment, clock ? text?.replace(clock[0], '') : text);
}

function mark(node: Node, nags: readonly number[] = []): void {
  if (nags.length > 0) node.nags = [...new Set([...(node.nags ?? []), ...nags])];
}

function unreadable({ position }: Node, word: string): InputError {
  if (word === '{') return new InputError(t('pgn.open-comment', { number: position.fullmoves }));
  if (word.startsWith('[')) return new InputError(t('pgn.bad-tag', { start: word.slice(0, 30) }));
  const move = `${position.fullmoves}${position.turn === 'white' ? '.' : '…'} ${word.slice(0, 30)}`;
  return new InputError(t('pgn.illegal-move', { move, side: position.turn }));
}

function rootOf(tags: Map<string, string>): Node {
  const tag = (name: string): string | undefined => [...tags].find(([key]) => key.toLowerCase() === name)?.[1].trim();
  const [name = '', fen = ''] = [tag('variant'), tag('fen')];
  const variant = name ? variantSpelt(name) : impliedVariant(fen);
  if (!variant) {
    const known = Object.values(SPELLINGS).map(([written]) => written);
    throw new InputError(t('pgn.variant', { variant: name.slice(0, 30), known: known.join(', ') }));
  }
  return rootAt(fen ? readFen(fen, variant) : startOf(variant));
}

/** Takes the rest of the present line off `ahead`, whose next token is its last, and returns it as a comment. */
function quoteLine(ahead: Token[]): Token {
  let comment = '--';
  let depth = 0;
  for (let token = ahead.at(-1); token; token = ahead.at(-1)) {
    if (token.word === '{' || (depth === 0 && (token.bracket === ')' || token.result))) break;
    if (token.bracket) depth += token.bracket === '(' ? 1 : -1;
    // Its clocks and arrows must not pass for those of the move before.
    comment += (ahead.pop()?.source ?? '').replace(/[{}]/g, ' ').replaceAll('[%', '[');
  }
  return { comment };
}

function play({ tags, tokens }: RawGame, maxNesting: number): Study {
  const root = rootOf(tags);
  const outer: Node[] = [];
  let node = root;
  /** After a bracket or a move's number, comments wait here for the move that they stand before. */
  let waiting: string[] | undefined;
  /** So do the glyphs that open a variation, such as "better is". */
  let opening: number[] | undefined;
  const ahead = tokens.toReversed();
  for (let token = ahead.pop(); token; token = ahead.pop()) {
    const { word, bracket, comment, remark, nag, sign, number } = token;
    const prose = comment ?? remark;
    const isPass = NULL_MOVE.test(word ?? '');
    // No position follows a null move in check, so its line is kept as text.
    if (isPass && !afterPass(node)) ahead.push(quoteLine(ahead));
    else if (word) {
      const next = isPass ? afterPass(node) : afterWritten(node, word.replace(/(?<=[18])[(/]([QRBN])\)?/, '=$1'));
      if (!next) throw unreadable(node, word);
      node = branch(node, next);
      node.preface = joined(node.preface, waiting?.join(' '));
      mark(node, opening);
      waiting = opening = undefined;
    } else if (bracket === '(') {
      if (outer.push(node) > maxNesting) throw new InputError(t('pgn.too-deep', { most: maxNesting }));
      node = node.parent ?? node;
      waiting ??= [];
      opening = [];
    } else if (bracket === ')') {
      const resumed = outer.pop();
      if (!resumed) throw new InputError(t('pgn.stray-bracket', { number: node.position.fullmoves }));
      // Brackets without a move in them speak of the move before.
      annotate(opening ? resumed : node, waiting?.join(' '));
      mark(resumed, opening);
      node = resumed;
      [waiting, opening] = [[], undefined];
    } else if (number) waiting ??= [];
    else if (prose && waiting) waiting.push(prose);
    else if (prose) annotate(node, prose);
    else if (nag || sign) {
      const glyph = sign ? nagOf(plain(sign)) : Number(nag);
      if (glyph === undefined) throw unreadable(node, sign ?? '');
      if (opening) opening.push(glyph);
      else mark(node, [glyph]);
    }
  }
  annotate(node, waiting?.join(' '));
  if (outer[0]) throw new InputError(t('pgn.open-variation', { number: outer[0].position.fullmoves }));
  return { tags, root };
}

export function readGame(game: RawGame): Study {
  if (game.tokens.filter((token) => token.word).length > MAX_MOVES)
    throw new InputError(t('pgn.too-many-moves', { most: MAX_MOVES }));
  return play(game, MAX_NESTING);
}

const onlyGame = (pgn: string): RawGame => split(pgn)[0] ?? { tags: new Map(), tokens: [] };

/** For PGN that this page wrote. No limit of the import applies, because saved work must open whole. */
export const readSaved = (pgn: string): Study => play(onlyGame(pgn), Infinity);

/** The tags and the main line of PGN that this page wrote, without playing it through. */
export function glanceAt(pgn: string): { tags: Map<string, string>; moves: string[] } {
  const { tags, tokens } = onlyGame(pgn);
  const moves: string[] = [];
  let depth = 0;
  for (const { bracket, word } of tokens) {
    if (bracket) depth += bracket === '(' ? 1 : -1;
    if (word && depth === 0) moves.push(word);
  }
  return { tags, moves };
}

export function textOf(bytes: ArrayBuffer, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(t('pgn.wrong-encoding', { encoding: encoding.toUpperCase() }));
  }
}

/** Whether text is meant as a FEN, good or bad, rather than as PGN. */
export const looksLikeFen = (text: string): boolean => /^[\s"'“]*[\w~]+(\/[\w~]+){3}/.test(text);
