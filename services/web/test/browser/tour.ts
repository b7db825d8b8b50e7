// Walks through every screen, on a site with players, games and an event. The accessibility test checks each stop,
// and `npm run screenshots` photographs it.

import type { Api } from '../../client/api/types.ts';
import { must } from '../must.ts';
import { tourConsole } from './console-tour.ts';
import { ENGINE_GAMES, winRated } from './engine-games.ts';
import { playOut, ucisOf } from './play-out.ts';
import type { Member, Site } from './server.ts';
import { holdTournaments } from './tournament-tour.ts';
import type { Visitor } from './visitor.ts';

const OPENINGS = [
  'e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 O-O c3 d5 exd5 Nxd5 Nxe5 Nxe5 Rxe5 c6 d4 Bd6',
  'd4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5',
  'e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3',
] as const;
const ANNOTATED = '[White "Morphy"][Black "Allies"] 1. e4 e5 2. Nf3 d6 3. d4 Bg4 {Too early.} (3... exd4) 4. dxe5 dxe5';

export async function populate(site: Site) {
  const [me, rival, third, fourth, fifth, sixth] = await site.players(
    { name: 'QuietBishop', rating: 1850 },
    { name: 'night_owl', rating: 1813 },
    { name: 'Zugzwang', rating: 1776 },
    { name: 'OpenFile', rating: 1739 },
    { name: 'fianchetto_enthusiast_1972', rating: 1702 },
    { name: 'Tempo', rating: 1665 },
  );
  for (const [white, black] of [
    [rival, me],
    [me, rival],
    [third, me],
  ] as const) {
    const id = await site.challenge(white, black, { time_control: '5+3', mode: 'rated' });
    await playOut(site, id, [white, black], 'f3 e5 g4 Qh4');
  }
  await winRated(site, [rival, fourth], ENGINE_GAMES[0]);
  const board = async (white: Member, black: Member, sans: string): Promise<string> => {
    const round = { pairs: [{ white: white.name, black: black.name }], time_control: '90+30', tag: 'Winter Open' };
    const { game_id } = must((await site.call<Api['GameList']>('/admin/games', round)).games[0]);
    await playOut(site, game_id, [white, black], sans);
    return game_id;
  };
  const [watched] = await Promise.all([board(third, fourth, OPENINGS[1]), board(fifth, sixth, OPENINGS[2])]);
  for (const [from, to] of [
    [rival, me],
    [me, rival],
    [third, me],
  ] as const) {
    await site.call(`/api/me/friends/${to.name}`, undefined, from.token, 'PUT');
  }
  return { me, rival, watched };
}

/** `visitor` is signed in as `me`. */
export async function tour(
  site: Site,
  { me, rival, watched }: Awaited<ReturnType<typeof populate>>,
  visitor: Visitor,
  stop: (name: string) => Promise<void>,
) {
  const { page } = visitor;
  const at = async (name: string, sign: string | RegExp): Promise<void> => {
    await visitor.sees(sign);
    await stop(name);
  };
  const open = async (name: string, path: string, sign: string | RegExp): Promise<void> => {
    await page.goto(path);
    await at(name, sign);
  };

  const terms = { time_control: '10+5', opponent: me.name, color: 'black' };
  const { challenge_id: id } = await site.call<Api['Challenge']>('/api/chess/challenges', terms, rival.token);
  await open('lobby', '/', 'challenges you');
  await visitor.press('30+0 Classical');
  await at('search', 'Looking for an opponent');
  await page.locator('.search').getByRole('button', { name: 'Cancel' }).click();
  await visitor.press(/Play a friend/);
  await at('invite', 'Opponent’s name');
  await visitor.press('Create a link');
  await at('invitation', 'The first to accept');
  await visitor.press('Cancel the invitation');
  await visitor.sees('Quick pairing');
  await open('challenge', `/game/${id}`, 'wants to play');

  await visitor.press('Accept and play');
  await visitor.sees('Your first move');
  for (const [index, uci] of ucisOf(OPENINGS[0]).slice(0, 6).entries()) {
    if (index % 2 === 0) await visitor.play(uci);
    else await site.move(id, rival, index + 1, uci);
    await visitor.seesPlies(index + 1);
    await page.locator('.board:not(.unconfirmed)').waitFor();
  }
  await site.call(`/api/chess/games/${id}/draw`, { action: 'offer' }, rival.token);
  await at('game', 'offers a draw');
  await visitor.press('Decline');
  if (must(page.viewportSize()).width >= 900) await visitor.press('Chat');
  await page.getByLabel('Message').fill('Not yet, thanks!');
  await visitor.press('Send');
  await at('chat', 'Not yet, thanks!');
  await site.call(`/api/chess/games/${id}/resign`, {}, rival.token);
  await visitor.press('Info');
  await at('result', 'You won');
  await visitor.press('Report your opponent');
  await at('report', 'What happened');
  await visitor.press('Close', 'Analyse');
  await at('review', 'Accuracy');
  await visitor.press('Import');
  await page.getByLabel('PGN or FEN').fill(ANNOTATED);
  await stop('import');
  await visitor.press('Load');
  await at('analysis', /depth \d/);
  await visitor.press('Set up');
  await at('editor', 'To move');

  const slow = await site.challenge(me, rival, { time_control: '3d' });
  await playOut(site, slow, [me, rival], 'd4 d5 c4');
  const plans = {
    move_number: 4,
    lines: [
      ['e7e6', 'b1c3', 'g8f6', 'c1g5'],
      ['d5c4', 'e2e4'],
    ],
  };
  await site.call(`/api/chess/games/${slow}/conditional`, plans, me.token, 'PUT');
  await site.challenge(me, rival, { time_control: '1d' });
  for (const terms of [
    { time_control: '5d', variant: 'horde' },
    { time_control: '3d', rating_min: 2000 },
  ])
    await site.call('/api/chess/challenges', { public: true, ...terms }, rival.token);
  await page.goto('/');
  await visitor.sees('Out of range');
  await at('open-lobby', 'Their turn (1)');
  await visitor.press(/^Post a challenge/, 'Correspondence');
  await at('post', 'Time per move');
  await page.goto(`/game/${slow}`);
  await visitor.press('Notes');
  await at('correspondence', 'Conditional moves (2)');
  await visitor.press('Conditional moves (2)');
  await at('conditional', 'dxc4');

  const { swiss, knockout } = await holdTournaments(site, me);
  await open('tournaments', '/tournaments', 'Spring cup');
  await visitor.press('New tournament');
  await page.getByText('More', { exact: true }).click();
  await at('tournament-form', 'Entry code');
  await page.goto(swiss);
  await visitor.press('Pairings');
  await at('pairings', '1–0');
  await visitor.press('Cross table');
  await at('cross-table', 'are forfeits');
  await visitor.press('Players', 'Change the entry of Skewer');
  await at('entrant', 'Must not meet');
  await visitor.press('Close', 'Pair round 3');
  await at('preview', 'Start round 3');
  await visitor.press('Close', 'Projector');
  await at('projector', 'Sonneborn');
  await open('bracket', knockout, 'Bye');

  await open('spectator', `/game/${watched}`, /King's Indian/);
  await open('embed', `/embed/${watched}`, 'Live');
  await open('watch', '/events', 'Zugzwang');
  await open('event', '/events/Winter Open', 'Live');
  await open('tv', '/tv', 'to move');
  await page.goto('/leaderboards');
  await visitor.press('With provisional ratings');
  await at('leaderboards', 'Zugzwang');
  await open('profile', `/player/${me.name}`, 'Won vs');
  await open('dead-link', '/nowhere', 'No such page');
  await visitor.press('Settings');
  await at('settings', 'Coordinates');
  await visitor.press('Play');
  await at('settings-play', 'Premoves');

  await open('computer-setup', '/computer?fen=r3k3/1P6/8/8/8/8/5PPP/6K1 w q - 0 1', /^Start$/);
  await visitor.press('Start', 'Hint');
  await at('computer', 'Hint: ');
  await page.evaluate(() => scrollTo(0, 0));
  await visitor.clickMove('b7a8');
  await visitor.control('queen').waitFor();
  await stop('promotion');
  await open('puzzle', '/puzzles/daily', 'best move');
  await visitor.press('Show the solution', 'Themes');
  await at('puzzle-themes', 'Smothered mate');
  await visitor.press('Close');
  await at('puzzle-ended', 'This puzzle');
  await open('same-device', '/local', 'White to move');
  await tourConsole(site, { me, rival, id }, visitor, at);
  await page.evaluate(() => localStorage.clear());
  await open('door', '/sign-in', 'Forgot your password?');
  await page.goto('/');
  await visitor.press('Sign in');
  await at('sign-in', 'Your account');
}
