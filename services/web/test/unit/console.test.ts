import { expect, test } from 'vitest';
import { deviceOf } from '../../client/account/agent.ts';
import { byRating, pairingList, without } from '../../client/console/pairs.ts';

test('pairing by rating seats neighbours, alternates the colours, and gives the lowest the bye', () => {
  expect(byRating([1200, 1900, 1500, 900, 1700], (rating) => rating)).toEqual([1900, 1700, 1200, 1500, 900]);
});

test('an absent player’s seat goes to the last, and the other boards stay', () => {
  expect(without([...'abcde'], 'b')).toEqual([...'aecd']);
  expect(without([...'abcde'], 'e')).toEqual([...'abcd']);
});

test('a pairing list keeps commas and quotation marks inside a name', () => {
  expect(pairingList(['Rook, A.', 'The "King"', 'Odd'])).toBe('White,Black\n"Rook, A.","The ""King"""\n"Odd","bye"');
});

test.each([
  ['Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/130.0 Safari/537.36 Edg/130.0', 'Edge', 'Windows'],
  ['Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) CriOS/130.0 Mobile/15E148 Safari/604.1', 'Chrome', 'iPhone'],
  ['Mozilla/5.0 (Linux; Android 14) Chrome/130.0 Mobile Safari/537.36', 'Chrome', 'Android'],
  ['curl/8.5.0', undefined, undefined],
])('%s is told from the browsers that it imitates', (agent, browser, system) => {
  expect(deviceOf(agent)).toMatchObject({ browser, system });
});
