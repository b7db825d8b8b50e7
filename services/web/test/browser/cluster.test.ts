// The page as a real site serves it: HTTPS, then the load balancer, then the cluster's roles.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { must } from '../must.ts';
import { startHttps } from './proxies.ts';
import { required } from './server.ts';
import { visit } from './stage.ts';
import { alternate, PHONE } from './visitor.ts';

interface Cluster {
  url: string;
  processes: { name: string; role: string; pid: number; admin_url: string }[];
}

async function metric({ admin_url }: Cluster['processes'][number], name: string): Promise<number> {
  const lines = (await (await fetch(`${admin_url}/metrics`)).text()).split('\n');
  const series = lines.filter((line) => line.startsWith(name));
  return series.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

test('a game is played through HTTPS and the load balancer, across the kill of its shard', async () => {
  const folder = required('FLAGFALL_TEST_CLUSTER');
  const cluster: Cluster = JSON.parse(readFileSync(`${folder}/cluster.json`, 'utf8'));
  const shards = cluster.processes.filter(({ role }) => role === 'shard');
  const committed = () => Promise.all(shards.map((shard) => metric(shard, 'flagfall_commit_events_sum')));
  const before = await committed();
  const url = await startHttps(cluster.url);

  const white = await visit(url, { ignoreHTTPSErrors: true });
  expect(await white.page.evaluate(() => isSecureContext && crossOriginIsolated)).toBe(true);
  await white.press(/Play a friend/, 'White', 'Create a link');
  const link = await white.page.getByLabel('Invitation link', { exact: true }).inputValue();
  expect(link).toContain(url);
  const black = await visit(link, { ...PHONE, ignoreHTTPSErrors: true });
  await black.press('Accept and play');
  await white.sees('Your first move');
  await alternate([white, black], 'e2e4 e7e5');
  const spectator = await visit(link, { ignoreHTTPSErrors: true });
  await spectator.seesPlies(2);

  const gained = (await committed()).map((events, index) => events - must(before[index]));
  const owner = must(shards[gained.indexOf(Math.max(...gained))]);
  process.kill(owner.pid, 'SIGKILL');
  onTestFinished(async () => {
    await promisify(execFile)('../../deploy/local-cluster', ['start', folder, owner.name]);
  });

  // Time comes back only to a game whose own shard died.
  await Promise.all([white.play('f1c4'), black.hears('back after an interruption')]);
  await black.seesPlies(3);
  await alternate([white, black], 'b8c6 d1h5 g8f6 h5f7', 3);
  await Promise.all([white.sees('You won'), black.sees('You lost'), spectator.sees('White wins')]);
  expect(await spectator.moves()).toEqual(['e4', 'e5', 'Bc4', 'Nc6', 'Qh5', 'Nf6', 'Qxf7#']);
});
