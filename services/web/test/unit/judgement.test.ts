import { expect, test } from 'vitest';
import { accuracy, judge } from '../../client/analysis/judgement.ts';
import { readSaved } from '../../client/analysis/pgn-reader.ts';
import { writePgn } from '../../client/analysis/pgn-writer.ts';
import { withReview } from '../../client/analysis/review-marks.ts';
import { lineThrough } from '../../client/analysis/tree.ts';
import { MATE } from '../../client/engine/score.ts';
import { must } from '../must.ts';

const line = lineThrough(readSaved('e4 e5 Nf3 Nc6').root);
const judged = (...scores: number[]) =>
  judge(line, Object.fromEntries(scores.map((score, index) => [must(line[index]).fen, { score, best: ['a2a3'] }])));
const verdicts = (...scores: number[]) => judged(...scores).map(({ verdict }) => verdict?.name);

test('a move is judged by the winning chances that its own side gave up', () => {
  expect(verdicts(0, -70, 60, 50, 400)).toEqual(['inaccuracy', 'mistake', undefined, 'blunder']);
  expect(verdicts(1400, 1100, 1100, 900, 900)).toEqual(Array(4).fill(undefined));
});

test('a win that the search missed is credited to the move that allowed it', () => {
  expect(verdicts(0, 0, 0, 900, 900)).toEqual([undefined, 'blunder', undefined, undefined]);
});

test('faultless play is 100% accurate, and one blunder weighs more than its share', () => {
  const judgements = judged(0, 0, 0, 0, 900);
  expect(accuracy(judgements, 'white')).toBe(100);
  expect(accuracy(judgements, 'black')).toBeLessThan(50);
});

test('moves are judged only as far as their positions are known', () => {
  expect(verdicts(0, -400, -400)).toEqual(['blunder', undefined]);
});

test('an export with the review keeps the author’s glyph, score and variation, and the study is unchanged', () => {
  const study = readSaved('1. e4!? { Mine. [%eval 0.3] } (1. d4) 1... e5');
  const before = writePgn(study);
  const main = lineThrough(study.root);
  const findings = [
    { score: 0, best: ['c2c4'] },
    { score: -400, best: ['c7c5', 'g1f3'] },
    { score: MATE - 3, best: [] },
  ];
  const judgements = judge(main, Object.fromEntries(main.map(({ fen }, index) => [fen, must(findings[index])])));
  expect(writePgn(withReview(study, judgements))).toContain(
    '1. e4 $5 { Mine. [%eval 0.3] Blunder. Stockfish prefers c4. } ( 1. d4 ) ( 1. c4 ) ' +
      '1... e5 $4 { Blunder. Stockfish prefers c5. [%eval #3] } ( 1... c5 2. Nf3 ) *',
  );
  expect(writePgn(study)).toBe(before);
});
