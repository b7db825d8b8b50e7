import { expect, test } from 'vitest';
import { accuracy, judge } from '../../client/analysis/judgement.ts';
import { readGame, splitGames } from '../../client/analysis/pgn-reader.ts';
import { lineThrough } from '../../client/analysis/tree.ts';
import { must } from '../must.ts';

const line = lineThrough(readGame(must(splitGames('e4 e5 Nf3 Nc6')[0])).root);
const judged = (...scores: number[]) =>
  judge(
    line,
    scores.map((score) => ({ score, best: ['a2a3'] })),
  );
const verdicts = (...scores: number[]) => judged(...scores).map(({ verdict }) => verdict?.name);

test('a move is judged by the winning chances that its own side gave up', () => {
  expect(verdicts(0, -70, 60, 50, 400)).toEqual(['Inaccuracy', 'Mistake', undefined, 'Blunder']);
  expect(verdicts(1400, 1100, 1100, 900, 900)).toEqual(Array(4).fill(undefined));
});

test('a win that the search missed is credited to the move that allowed it', () => {
  expect(verdicts(0, 0, 0, 900, 900)).toEqual([undefined, 'Blunder', undefined, undefined]);
});

test('faultless play is 100% accurate, and one blunder weighs more than its share', () => {
  const judgements = judged(0, 0, 0, 0, 900);
  expect(accuracy(judgements, 'white')).toBe(100);
  expect(accuracy(judgements, 'black')).toBeLessThan(50);
});
