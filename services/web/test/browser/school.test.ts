// A teacher's first day, from a fresh start and with no terminal after it.
import { expect, onTestFinished, test } from 'vitest';
import { must } from '../must.ts';
import { Server } from './server.ts';
import { visit } from './stage.ts';
import { alternate, PHONE, type Visitor } from './visitor.ts';

const CLASS = 'Pupil\tHouse\nZoë O’Hara\tOak\n<i>Ivo</i> Brandt\tElm';

test('a teacher sets up a school, imports a class, prints its cards, runs a round and deals with a report', async () => {
  const school = await Server.start();
  onTestFinished(() => school.stop());
  await expect.poll(() => school.printed).toMatch(/\/setup#\S+\s/);
  const teacher = await visit(school.url + must(/\/setup#\S+/.exec(school.printed))[0]);
  await teacher.fill({ 'The site’s name': 'Hill School', 'Your name': 'Ms Quill', 'New password': 'password' });
  expect(teacher.page.url()).toBe(`${school.url}/setup`);
  await teacher.press(/^A school/, 'Set up the site');
  await teacher.sees('This password is too common.');
  await teacher.fill({ 'New password': 'ink and blotting paper' });
  await teacher.press('Set up the site', /^Import members/);

  await teacher.fill({ 'Or paste the list': `${CLASS}\nzoë o’hara\tOak` });
  await teacher.sees('Row 4: “zoë o’hara” is in row 2 too.');
  await teacher.fill({ 'Or paste the list': CLASS });
  await teacher.sees('New: 2 · Updated: 0');
  await teacher.page.getByLabel('House').selectOption('Group');
  await teacher.fill({ 'Put them all in a group': '5b' });
  await teacher.sees('Elm · 5b');
  await teacher.press('Import');
  await teacher.sees('shown only now');
  await teacher.page.emulateMedia({ media: 'print' });
  expect(await teacher.page.locator('body').innerText()).toMatch(/^Hill School\s+Go to/);
  const cards = await Promise.all(
    (await teacher.page.locator('.sign-in-cards li').all()).map((card) => card.locator('dd').allTextContents()),
  );
  await teacher.page.emulateMedia({ media: null });
  expect(cards.map(([, name]) => name)).toEqual(['Zoë O’Hara', '<i>Ivo</i> Brandt']);

  const refused: string[] = [];
  const arrive = async ([address, name = '', password = '']: string[]): Promise<Visitor> => {
    const pupil = await visit(`${address}/sign-in#name=${encodeURIComponent(name)}`, PHONE);
    pupil.page.on('response', (reply) => [401, 403].includes(reply.status()) && refused.push(reply.url()));
    await pupil.fill({ Password: password });
    await pupil.press('Sign in');
    await pupil.sees('Quick pairing');
    return pupil;
  };
  const pupils = await Promise.all(cards.map(arrive));
  await teacher.press('Rounds', 'Start a round');
  await teacher.page.getByLabel('Group').selectOption('5b');
  await teacher.fill({ Event: 'Autumn term' });
  const first = await teacher.page.locator('.seat bdi').first().innerText();
  const [white, black] = (first === 'Zoë O’Hara' ? pupils : pupils.toReversed()) as [Visitor, Visitor];
  await teacher.press('Start 1 game');
  await Promise.all(pupils.map((pupil) => pupil.control('Good luck!').waitFor()));
  await alternate([white, black], 'e2e4 e7e5');
  await black.press('Good luck!');
  await white.page.getByRole('log').getByText('Good luck!').waitFor();
  expect(await white.page.getByLabel('Message').count()).toBe(0);

  // A stranger with the game's link learns the school's name alone, and after signing in is at the game.
  const stranger = await visit(`${school.url}/privacy`);
  const asked: string[] = [];
  stranger.page.on(
    'request',
    (request) => request.url().includes('/api/') && asked.push(new URL(request.url()).pathname),
  );
  stranger.page.on('websocket', (socket) => asked.push(socket.url()));
  await stranger.page.goto(white.page.url());
  await stranger.sees('This site is for its members.');
  expect(asked.filter((route) => !route.startsWith('/api/site'))).toEqual([]);
  await stranger.fill({ Name: 'ms quill', Password: 'ink and blotting paper' });
  await stranger.press('Sign in');
  await stranger.seesPlies(2);
  await stranger.page.close();

  await white.press('Info', 'Report your opponent', 'Stalling');
  await white.fill({ 'What happened': 'Will not move.' });
  await white.press('Send the report');
  await white.sees('Your report is with the organiser.');
  await teacher.press('Reports', /Will not move\./);
  await teacher.sees('Good luck!');
  await teacher.press('Previous move');
  await expect.poll(() => teacher.pieces()).toContain('e7 black pawn');
  await teacher.press('Warn');
  await teacher.fill({ 'Your warning': 'Play on, please.' });
  await teacher.press('Warn');
  await teacher.sees('Warned');
  await teacher.press('End the game');
  await teacher.page.getByLabel('Result').selectOption('white_won');
  await teacher.press('End the game');
  await white.sees('You won');
  await teacher.press('Resolve', 'Resolve');
  await teacher.sees('No report is waiting.');

  await black.page.reload();
  await black.sees('Play on, please.');
  await black.press('I understand');
  await black.page.goto(`${school.url}/console`);
  await black.sees('The console is for organisers');
  await teacher.press('Rounds');
  expect(await teacher.download('Results')).toContain(first);
  await teacher.press('Audit log');
  await teacher.page.locator('.logged', { hasText: 'Report resolved' }).getByText('Ms Quill').waitFor();
  expect(refused).toEqual([]);
});
