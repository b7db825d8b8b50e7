// Writes a review into a copy of its game, for export.
import { isMate, MATE, type Score } from '../engine/score.ts';
import { t } from '../language/translate.ts';
import { judgesMove } from './annotation.ts';
import type { Judgement } from './judgement.ts';
import { readSaved } from './pgn-reader.ts';
import { writePgn } from './pgn-writer.ts';
import { continuation, grow, type Study } from './tree.ts';

const evalCommand = (score: Score): string =>
  `[%eval ${isMate(score) ? `#${Math.sign(score) * MATE - score}` : (score / 100).toFixed(2)}]`;

/** The review's marks go beside the author's, and never in their place. */
export function withReview(study: Study, judgements: readonly Judgement[]): Study {
  const copy = readSaved(writePgn(study));
  for (const [index, node] of continuation(copy.root).entries()) {
    const judged = judgements[index];
    if (!judged || !node.parent) break;
    const { verdict, best, score } = judged;
    const remarks = [node.comment];
    if (verdict) {
      if (!node.nags?.some(judgesMove)) node.nags = [verdict.nag, ...(node.nags ?? [])];
      grow(node.parent, best);
      const better = node.parent.children.find(({ uci }) => uci === best[0])?.san;
      remarks.push(t('review.exported', { verdict: t(`review.verdict.${verdict.name}`), san: better ?? '?' }));
    }
    if (Math.abs(score) !== MATE && !node.comment?.includes('[%eval')) remarks.push(evalCommand(score));
    node.comment = remarks.filter(Boolean).join(' ');
  }
  return copy;
}
