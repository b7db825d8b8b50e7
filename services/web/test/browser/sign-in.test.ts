// The ways into an account besides a password alone, and what its owner can do with it.
import { createHmac } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import type { Api } from '../../client/api/types.ts';
import { must } from '../must.ts';
import { CLIENT, startProvider } from './provider.ts';
import { PASSWORD, Server } from './server.ts';
import { server, visit } from './stage.ts';
import type { Visitor } from './visitor.ts';

const storedAccount = ({ page }: Visitor) => page.evaluate(() => localStorage['flagfall.account']);

/** What an authenticator app shows for this key now. */
function appCode(base32: string): string {
  const bits = [...base32.replaceAll(' ', '')].map((letter) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'),
  );
  const key = Buffer.from(must(bits.join('').match(/.{8}/g)).map((byte) => Number.parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeUInt32BE(Math.floor(Date.now() / 30_000), 4);
  const mac = createHmac('sha1', key).update(step).digest();
  return String((mac.readUInt32BE(mac.readUInt8(19) % 16) % 2 ** 31) % 1e6).padStart(6, '0');
}

test('a provider’s claim admits and grants a role, and a replayed return signs no one in', async () => {
  let issuer = '';
  const site = await Server.startWith(async (url) => {
    const provider = await startProvider(url, { Coach: ['teachers'], Outsider: ['parents'] });
    onTestFinished(provider.close);
    issuer = provider.url;
    const flags = {
      issuer,
      'client-id': CLIENT.client_id,
      'client-secret': CLIENT.client_secret,
      name: 'Hill ID',
      scopes: 'groups',
      claim: 'groups',
      admit: 'teachers,pupils',
      roles: 'teachers=organiser',
    };
    return [
      '--public-url',
      url,
      '--visibility',
      'members',
      ...Object.entries(flags).map(([flag, value]) => `--oidc-${flag}=${value}`),
    ];
  });
  onTestFinished(() => site.stop());
  const person = await visit(`${site.url}/leaderboards`, { tolerates: new RegExp(`^${issuer}/`) });
  const { page } = person;
  const signInAs = async (who: string): Promise<void> => {
    await page.context().clearCookies();
    await person.press('Sign in with Hill ID');
    await person.fill({ Who: who });
    await page.keyboard.press('Enter');
  };

  for (const [who, told] of [
    ['Nobody', 'The sign-in service refused: Unknown here.'],
    ['Outsider', 'This sign-in was not accepted here.'],
  ] as const) {
    await signInAs(who);
    await person.sees(told);
    expect(await storedAccount(person)).toBeUndefined();
    await person.press('Back');
  }
  await page.goto('/leaderboards');
  const finish = page.waitForRequest('**/api/auth/oidc/finish');
  await signInAs('Coach');
  await person.sees('for a settled rating yet');
  await person.press('Console');
  await person.control(/^Import members/).waitFor();
  expect(await person.control('Reports').count()).toBe(0);
  const { members } = await site.call<Api['MemberPage']>('/admin/members');
  expect(members).toMatchObject([{ name: 'Coach', roles: ['organiser'] }]);

  // Even a browser that still has the binding gets nothing for the same code.
  const { code, state, binding } = (await finish).postDataJSON() as Api['ProviderReturn'];
  await page.evaluate((binding) => {
    localStorage.clear();
    sessionStorage['flagfall.provider'] = JSON.stringify({ binding, from: '/', purpose: 'sign-in' });
  }, binding);
  const replayed = page.waitForResponse('**/api/auth/oidc/finish');
  await page.goto(`/sign-in/callback?${new URLSearchParams({ code, state })}`);
  expect((await replayed).ok()).toBe(false);
  await page.getByRole('alert').waitFor();
  expect([page.url(), await storedAccount(person)]).toEqual([`${site.url}/sign-in/callback`, undefined]);
});

test('a member adds a second factor, signs in with a recovery code, takes their data and leaves', async () => {
  const member = await server.register('Careful');
  const owner = await visit('/account', { as: member });
  await owner.press('Set up');
  await owner.fill({ 'Current password': 'not the one' });
  await owner.press('Continue');
  await owner.sees('This is not your current password.');
  await owner.fill({ 'Current password': PASSWORD });
  await owner.press('Continue');
  await owner.fill({
    Code: appCode(await owner.page.getByLabel('Or type this key into the app', { exact: true }).inputValue()),
  });
  await owner.press('Switch on');
  const [recovery = ''] = (await owner.page.getByLabel('Recovery codes', { exact: true }).inputValue()).split('\n');
  await owner.press('I have kept them');

  const away = await visit('/account', { userAgent: 'Mozilla/5.0 (X11; CrOS x86_64) Chrome/130.0 Safari/537.36' });
  await away.fill({ Name: member.name, Password: PASSWORD });
  await away.press(/^This is a shared computer/, 'Sign in');
  await away.fill({ Code: 'wrong-code' });
  await away.press('Sign in');
  await away.sees('This code is wrong or used.');
  await away.fill({ Code: recovery });
  await away.press('Sign in');
  await away.sees('Signed-in devices');
  const { sessions } = JSON.parse(await away.download('Download')) as Api['Export'];
  const borrowed = must(sessions.find(({ agent }) => agent?.includes('CrOS')));
  expect(Math.round((must(borrowed.expires_at_ms) - Date.now()) / 3_600_000)).toBe(12);

  await owner.page.reload();
  await owner.page.locator('li', { hasText: 'Chrome on ChromeOS' }).getByRole('button').click();
  await away.sees('You have been signed out on this device.');
  const { token } = await server.call<Api['PersonalToken']>('/api/me/tokens', { label: 'bot' }, member.token);
  await owner.press('Change password');
  await owner.fill({ 'Current password': PASSWORD, 'New password': 'longer still' });
  await owner.press('Change password');
  await owner.sees('Your password is changed.');
  await expect(server.call('/api/me', undefined, must(token))).rejects.toThrow('401');
  await owner.press('Close your account');
  await owner.fill({ 'Current password': 'longer still' });
  await owner.press('Close it for good');
  await owner.sees('Your account is closed.');
  await expect(server.call('/api/players/Careful')).rejects.toThrow('404');
});
