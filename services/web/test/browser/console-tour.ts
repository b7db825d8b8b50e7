// The tour's stops in the console, at one's own account and at the screens that come before signing in.
import type { Member, Site } from './server.ts';
import type { Visitor } from './visitor.ts';

/** `visitor` is signed in as `me`, who has finished the game `id` against `rival`. */
export async function tourConsole(
  site: Site,
  { me, rival, id }: { me: Member; rival: Member; id: string },
  visitor: Visitor,
  at: (name: string, sign: string | RegExp) => Promise<void>,
): Promise<void> {
  const { page } = visitor;
  await site.appoint(me, 'admin');
  await site.call(`/api/chess/games/${id}/report`, { reason: 'abuse', text: 'Rude in the chat.' }, rival.token);
  await site.call(`/admin/members/${rival.name}/mute`, { for_s: 86_400, reason: 'Spam.' });
  await site.call('/admin/groups/Juniors', { add: [me.name, rival.name, 'Tempo'] });
  await page.goto('/console');
  await at('console', '1 report is waiting');
  await visitor.press(/^Add puzzles/);
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'few.csv', mimeType: 'text/csv', buffer: Buffer.from('no,row') });
  await at('add-puzzles', 'Row 1:');
  await visitor.press('Members', `Select ${rival.name}`);
  await at('members', 'Selected: 1');
  await visitor.press(rival.name);
  await at('dossier', 'Spam.');
  await visitor.press('Fair-play evidence', 'Move by move');
  await at('evidence', 'Loss by move');
  await visitor.press('Members', 'Import members');
  await visitor.fill({ 'Or paste the list': 'Name,Rating,Locker\nTempo,1700,12\nFlank Attack,,7' });
  await at('member-import', 'New: 1');
  await visitor.press('Import');
  await at('cards', 'shown only now');
  await visitor.press('Rounds', 'Start a round');
  await page.getByLabel('Group').selectOption('Juniors');
  await at('new-round', 'Start 1 game');
  await visitor.press('Rounds');
  await at('rounds', 'Standings');
  await visitor.press('Fair play');
  await at('event-evidence', 'not a verdict');
  await visitor.press('Reports', /Rude in the chat/);
  await at('reported-game', 'Reported in');
  await visitor.press('Site settings', /^Members only/);
  await at('site-settings', 'unsaved changes');
  for (const [section, sign] of [
    ['Groups', '3 members'],
    ['Fair play', 'No case is open.'],
    ['Word list', 'one on each line'],
    ['Staff', 'Give a member a role'],
    ['Audit log', 'Spam.'],
    ['Health', 'Last backup'],
    ['Backups', 'No backup yet'],
  ] as const) {
    await visitor.press(section);
    await at(section.toLowerCase().replace(' ', '-'), sign);
  }
  await visitor.press(me.name, 'Juniors');
  await at('group', 'Tempo');
  await visitor.press(me.name, 'Your account');
  await at('account', 'This device');
  await page.goto('/setup#token');
  await at('setup', 'A school');
}
