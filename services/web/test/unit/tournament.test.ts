import { describe, expect, test } from 'vitest';
import { BLANK, checkCount, checkStart, type Draft, requestOf, startField } from '../../client/tournament/draft.ts';
import { matchesOf } from '../../client/tournament/matches.ts';
import { isKnockedOut } from '../../client/tournament/place.ts';
import type { Pairing } from '../../client/tournament/read.ts';
import { outcomeOfKey } from '../../client/tournament/result-keys.ts';
import { swapped } from '../../client/tournament/seating.ts';
import { unusualNames } from '../../client/tournament/trf.ts';
import { guessEncoding } from '../../client/ui/encodings.ts';

const NOW = new Date('2027-03-01T12:00').getTime();
const request = (draft: Partial<Draft>) => requestOf({ ...BLANK, name: 'Open', ...draft }, NOW);

function board(
  number: number,
  white: number,
  black: number | null,
  result: Pairing['result'] = null,
  leg = 1,
): Pairing {
  const names = { white: `p${white}`, black: black ? `p${black}` : null };
  return { board: number, ...names, white_entrant: white, black_entrant: black, game_id: null, result, leg };
}

describe('the form', () => {
  test('sends nothing that it has hidden', () => {
    const leftOver = { rounds: 'x', double: true, pause_s: 60, tie_breaks: ['SB'], repeat_weekly: true };
    const arena = request({ ...leftOver, system: 'arena', over_the_board: true });
    expect(arena).toMatchObject({ duration_s: 3600, free_first_move: true });
    for (const field of [...Object.keys(leftOver), 'over_the_board']) expect(arena).not.toHaveProperty(field);

    const inHall = request({ over_the_board: true, mode: 'rated', broadcast_delay_s: 60 });
    expect(inHall).toMatchObject({ time_control: null, rounds: 5 });
    for (const field of ['mode', 'broadcast_delay_s']) expect(inHall).not.toHaveProperty(field);
  });

  test.each([
    [{ name: '  ' }, 'name'],
    [{ rounds: '100' }, 'rounds'],
    [{ rounds: '2.5' }, 'rounds'],
    [{ startsAt: '2027-03-01T11:59' }, 'starts_at_ms'],
    [{ system: 'team_match', home: 'Rooks', away: ' rooks' }, 'away'],
  ] as const)('refuses %j at its field', (draft, field) => {
    expect(() => request(draft)).toThrow(expect.objectContaining({ field }));
  });

  test('reads a count in any keyboard’s digits', () => {
    expect([' 17 ', '١٧', '۱۷', '１７'].map((text) => checkCount('rounds', text, 1, 99))).toEqual([17, 17, 17, 17]);
  });

  test('shows a start as it was entered', () => {
    expect(startField(checkStart('2027-07-04T19:30', NOW) ?? 0)).toBe('2027-07-04T19:30');
  });
});

describe('swapping seats', () => {
  const round = [board(1, 1, 2), board(2, 3, null)];

  test('turns a board round, or gives another player the bye', () => {
    expect(swapped(round, { index: 0, color: 'white' }, { index: 0, color: 'black' })).toEqual([
      board(1, 2, 1),
      round[1],
    ]);
    expect(swapped(round, { index: 0, color: 'black' }, { index: 1, color: 'white' })).toEqual([
      board(1, 1, 3),
      board(2, 2, null),
    ]);
  });

  test('seats no one opposite a bye', () => {
    expect(swapped(round, { index: 0, color: 'white' }, { index: 1, color: 'black' })).toEqual(round);
  });
});

test('a bracket follows a match through its replay, and gives a drawn Armageddon to Black', () => {
  const matches = matchesOf([
    board(1, 1, null, 'bye'),
    board(2, 4, 5, '1/2-1/2'),
    board(3, 2, 7, '1/2-1/2'),
    board(4, 3, 6, '-/-'),
    board(6, 5, 4, '1/2-1/2', 2),
    board(7, 7, 2, null, 2),
    board(10, 4, 5, '1/2-1/2', 3),
  ]);
  const lines = [...matches].map(
    ([place, sides]) =>
      `${place}: ${sides.map(({ name, marks, hasWon }) => `${name}${hasWon ? '*' : ''} ${marks.join('')}`)}`,
  );
  expect(lines).toEqual(['1: p1* ', '2: p4 ½½½,p5* ½½½', '3: p2 ½,p7 ½', '4: p3 −,p6 −']);
});

test('a player is out after a loss or a drawn Armageddon with White, and not after an earlier draw', () => {
  const game = (points: number, color: 'white' | 'black') => ({
    round: 1,
    opponent: 2,
    color,
    points,
    kind: 'played' as const,
    berserk: false,
  });
  const [white, black] = [game(0.5, 'white'), game(0.5, 'black')];
  const cards = [[white], [white, game(0, 'black')], [white, black, white], [black, white, black]];
  expect(cards.map((card) => isKnockedOut(card, 1))).toEqual([false, true, true, false]);
});

test('a result’s key works on a French keyboard, and other keys enter nothing', () => {
  const keys = [
    ['1', 'Numpad1'],
    ['à', 'Digit0'],
    ['=', 'Digit0'],
    ['+', 'Digit1'],
    ['Tab', 'Tab'],
  ] as const;
  expect(keys.map(([key, code]) => outcomeOfKey({ key, code }))).toEqual(['1-0', '0-1', '1/2-1/2', '+/-', undefined]);
});

test('a TRF that is not UTF-8 shows the names that depend on its encoding', () => {
  const text = `012 Open\r\n${['Müller', 'Smith'].map((name, index) => `001    ${index + 1} m    ${name.padEnd(33)} 1900`).join('\r\n')}`;
  const encodings = (['utf8', 'latin1', 'utf16le'] as const).map((encoding) =>
    guessEncoding(new Uint8Array(Buffer.from(encoding === 'latin1' ? text : `\ufeff${text}`, encoding)).buffer),
  );
  expect(encodings).toEqual(['utf-8', 'windows-1252', 'utf-16']);
  expect(unusualNames(text)).toEqual(['Müller']);
});
