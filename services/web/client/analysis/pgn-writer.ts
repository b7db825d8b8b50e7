// Writes a study as PGN, with its variations, glyphs, comments and clocks. chessops's writer puts a comment that
// stands before a move ahead of the move's number, where every reader takes it for a comment on the move before.
import { defaultHeaders, makeComment, makeOutcome, parseOutcome } from 'chessops/pgn';
import { moverOf, numberOf } from '../chess/line.ts';
import { startOf } from '../variant/rules.ts';
import { SPELLINGS } from '../variant/spelling.ts';
import { alternativesTo, continuation, type Node, type Study } from './tree.ts';

const braced = (text: string | undefined): string[] => (text ? [`{ ${text.replaceAll('}', ')')} }`] : []);

const glyphsOn = ({ nags = [] }: Node): string[] => nags.map((nag) => `$${nag}`);

const commentOn = ({ comment, clockMs }: Node): string[] =>
  braced(makeComment({ text: comment, clock: clockMs === undefined ? undefined : clockMs / 1000 }));

function wordsOf(line: readonly Node[], isVariation: boolean): string[] {
  return line.flatMap((node, index) => {
    const previous = line[index - 1];
    const isWhites = moverOf(node) === 'white';
    const followsVariation = !!previous && alternativesTo(previous).length > 0;
    const isNumbered = isWhites || !previous || followsVariation || node.preface;
    const number = isNumbered ? [`${numberOf(node)}${isWhites ? '.' : '...'}`] : [];
    const followsBracket = previous ? followsVariation : isVariation;
    return [
      ...(followsBracket ? [...braced(node.preface), ...number] : [...number, ...braced(node.preface)]),
      node.san ?? '',
      ...glyphsOn(node),
      ...commentOn(node),
      ...alternativesTo(node).map((other) => `( ${wordsOf([other, ...continuation(other)], true).join(' ')} )`),
    ];
  });
}

/** The tags, and the blank line after them. */
export function writeTags({ tags, root }: Study): string {
  const { variant } = root;
  const rewritten = variant === 'standard' ? /^(fen|setup)$/i : /^(fen|setup|variant)$/i;
  const all = new Map([...defaultHeaders(), ...tags].filter(([name]) => !rewritten.test(name)));
  if (variant !== 'standard') all.set('Variant', SPELLINGS[variant][0]);
  if (variant === 'chess960' || root.fen !== startOf(variant).fen) all.set('SetUp', '1').set('FEN', root.fen);
  return `${[...all].map(([name, value]) => `[${name} "${value.replace(/["\\]/g, '\\$&')}"]\n`).join('')}\n`;
}

export function writePgn(study: Study): string {
  const result = makeOutcome(parseOutcome(study.tags.get('Result')));
  const { root } = study;
  const words = [...glyphsOn(root), ...commentOn(root), ...wordsOf(continuation(root), false), result];
  return `${writeTags(study)}${words.join(' ')}\n`;
}
