// Reads PGN as programs write it and people paste it. chessops's own reader skips whatever it does not know, and so
// takes a German "Sf3" for the pawn move f3; this one accounts for every word, and names the one that is wrong.
import { InputError, readFen } from '../chess/fen.ts';
import { startAt } from '../chess/line.ts';
import { afterWritten } from '../chess/notation.ts';
import { branch, GLYPHS, type Node, rootAt, type Study } from './tree.ts';

export const MAX_CHARACTERS = 2_000_000;
const MAX_MOVES = 5000;
const MAX_NESTING = 30;

const TOKEN = new RegExp(
  [
    String.raw`\[\s*(?<tag>\w+)\s*["“](?<value>(?:\\.|[^\\\r\n])*?)["”]\s*\]`,
    String.raw`\{(?<comment>[^}]*)\}`,
    ';(?<remark>.*)',
    '(?<bracket>[()])',
    String.raw`\$(?<nag>\d+)`,
    '(?<glyph>[!?]{1,2})',
    String.raw`(?<result>1\s?-\s?0|0\s?-\s?1|1/2\s?-\s?1/2|½\s?-\s?½|\*)(?![\w.])`,
    String.raw`(?<number>\d+)(?:\s*[.…]|(?=\s))`,
    // Escaped lines, separators, and the signs and marks of print that say nothing about the moves.
    String.raw`^%.*|[.…,]|e\.p\.|[-+=/#±∓⩲⩱∞]+|(?<=\s)N(?=\s)`,
    String.raw`(?<word>[^\s(){;$!?,.]+?(?=e\.p\.|[\s(){;$!?,.]|$)|\S)`,
  ]
    .join('|')
    // Word processors turn hyphens into dashes.
    .replaceAll(String.raw`\s?-\s?`, String.raw`\s?[-‐-―−]\s?`),
  'gm',
);

type Token = Partial<
  Record<'tag' | 'value' | 'comment' | 'remark' | 'bracket' | 'nag' | 'glyph' | 'result' | 'number' | 'word', string>
>;

/** One game of a file, not yet checked. Listing a thousand of these is quick; playing them through is not. */
export interface RawGame {
  readonly tags: Map<string, string>;
  readonly tokens: Token[];
}

const plainResult = (text: string): string =>
  text
    .replace(/\s/g, '')
    .replace(/[‐-―−]/, '-')
    .replaceAll('½', '1/2');

export function splitGames(text: string): RawGame[] {
  if (text.length > MAX_CHARACTERS) throw new InputError('That is more than 2 MB of PGN. Import a part of it.');
  const games: RawGame[] = [];
  let game: RawGame | undefined;
  let depth = 0;
  let plies = 0;
  let previousEnd = 0;
  for (const match of text.matchAll(TOKEN)) {
    const token: Token = match.groups ?? {};
    const followsBlankLine = /\n\s*\n/.test(text.slice(previousEnd, match.index));
    previousEnd = match.index + match[0].length;
    // Without a result, a game ends where the next one's tags or first move begin.
    const startsAgain = token.number === '1' && depth === 0 && plies > 1 && followsBlankLine;
    if (!game || startsAgain || (token.tag && (plies > 0 || game.tags.has(token.tag)))) {
      game = { tags: new Map(), tokens: [] };
      games.push(game);
      depth = plies = 0;
    }
    if (token.bracket) depth += token.bracket === '(' ? 1 : -1;
    if (token.word && depth === 0) plies++;
    if (token.tag) game.tags.set(token.tag, (token.value ?? '').replace(/\\(["\\])/g, '$1'));
    else game.tokens.push(token);
    if (token.result && depth === 0) {
      if (token.result !== '*') game.tags.set('Result', plainResult(token.result));
      game = undefined;
    }
  }
  const found = games.filter(({ tags, tokens }) => tags.size > 0 || tokens.some((token) => token.word));
  if (found.length === 0) throw new InputError('There is no game in that text: no tags and no moves.');
  return found;
}

function annotate(node: Node, text: string): void {
  const clock = text.match(/\[%clk\s+(\d+):(\d+):([\d.]+)\s*\]/);
  if (clock) node.clockMs = Math.round(1000 * (Number(clock[1]) * 3600 + Number(clock[2]) * 60 + Number(clock[3])));
  const prose = text.replace(/\[%[^\]]*\]/g, '');
  node.comment = `${node.comment ?? ''} ${prose}`.replace(/\s+/g, ' ').trim() || undefined;
}

function unreadable({ position }: Node, word: string): InputError {
  if (word === '{') return new InputError(`A comment that opens at move ${position.fullmoves} is never closed with }.`);
  if (word.startsWith('['))
    return new InputError(`The tag that begins ${word.slice(0, 30)} must look like [Name "value"].`);
  const move = `${position.fullmoves}${position.turn === 'white' ? '.' : '…'} ${word.slice(0, 30)}`;
  return new InputError(`Move ${move} is not one legal move for ${position.turn} in that position.`);
}

function startOf(tags: Map<string, string>): Node {
  const tag = (name: string): string | undefined => [...tags].find(([key]) => key.toLowerCase() === name)?.[1].trim();
  const variant = tag('variant');
  if (variant && !/^(standard|chess|normal|from position)$/i.test(variant)) {
    throw new InputError(`The Variant tag says ${variant}, and only standard chess can be read.`);
  }
  const fen = tag('fen');
  return rootAt(fen ? readFen(fen) : startAt());
}

export function readGame({ tags, tokens }: RawGame): Study {
  if (tokens.filter((token) => token.word).length > MAX_MOVES)
    throw new InputError(`A game may have at most ${MAX_MOVES} moves, variations included.`);
  const root = startOf(tags);
  const outer: Node[] = [];
  let node = root;
  /** A comment that opens a variation belongs to its first move. */
  let preface: string | undefined;
  for (const { word, bracket, comment, remark, nag, glyph } of tokens) {
    const prose = comment ?? remark;
    if (word) {
      const next = afterWritten(node, word);
      if (!next) throw unreadable(node, word);
      node = branch(node, next);
      if (preface) annotate(node, preface);
      preface = undefined;
    } else if (bracket === '(') {
      if (outer.push(node) > MAX_NESTING) throw new InputError(`Variations may be nested at most ${MAX_NESTING} deep.`);
      node = node.parent ?? node;
      preface = '';
    } else if (bracket === ')') {
      const resumed = outer.pop();
      if (!resumed) throw new InputError(`The ) at move ${node.position.fullmoves} closes no variation.`);
      node = resumed;
      preface = undefined;
    } else if (prose && preface !== undefined) preface += ` ${prose}`;
    else if (prose) annotate(node, prose);
    else if (nag || glyph) node.nags = [...(node.nags ?? []), glyph ? GLYPHS.indexOf(glyph) + 1 : Number(nag)];
  }
  if (outer[0])
    throw new InputError(`The variation that opens at move ${outer[0].position.fullmoves} is never closed with ).`);
  return { tags, root };
}

/** Whether text is meant as a FEN, good or bad, rather than as PGN. */
export const looksLikeFen = (text: string): boolean => /^[\s"'“]*\w+(\/\w+){3}/.test(text);
