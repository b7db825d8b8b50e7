// The real binary, started for a test on free loopback ports, and a relay that can cut a browser off from it.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Api, Game } from '../../client/api/types.ts';
import { must } from '../must.ts';

export type Member = { id: string; name: string; token: string };

export const PASSWORD = 'long enough';

const DEVICE = 'the-tests';
/** For a visitor who goes on with a seat that the API has held. */
export const SAME_DEVICE = { stored: { 'closed-device': DEVICE } };

export const WITH_ANALYST = '--analyst=on';

export function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set. \`make test\` sets it.`);
  return value;
}

/** Below the range that outgoing connections take, so that the port is still free after a kill. */
async function freePort(): Promise<number> {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 12_000);
    const probe = createServer().listen(port, '127.0.0.1');
    const isFree = await once(probe, 'listening').then(Boolean, () => false);
    await new Promise((closed) => probe.close(closed));
    if (isFree) return port;
  }
}

/** A running site, standalone or cluster, as its API shows it. */
export class Site {
  constructor(
    readonly url: string,
    readonly adminUrl: string,
    private readonly adminToken: string,
  ) {}

  async call<T>(route: string, body?: object, token?: string, method = body ? 'POST' : 'GET'): Promise<T> {
    const isAdmin = route.startsWith('/admin');
    const bearer = isAdmin ? this.adminToken : token;
    const response = await fetch((isAdmin ? this.adminUrl : this.url) + route, {
      method,
      headers: {
        'content-type': 'application/json',
        'x-device-id': DEVICE,
        ...(bearer && { authorization: `Bearer ${bearer}` }),
      },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`);
    return (response.status === 204 ? undefined : await response.json()) as T;
  }

  async players<Wanted extends object[]>(...wanted: Wanted) {
    return (await this.call<{ players: { [K in keyof Wanted]: Member } }>('/admin/players', { players: wanted }))
      .players;
  }

  /** A member who can sign in with `PASSWORD`. */
  async register(name: string): Promise<Member> {
    const { token, player } = await this.call<Api['SignedIn']>('/api/auth/register', { name, password: PASSWORD });
    return { ...player, token };
  }

  appoint({ name }: Member, ...roles: Api['StaffRole'][]): Promise<void> {
    return this.call(`/admin/members/${name}/roles`, { roles }, undefined, 'PUT');
  }

  async history(name: string): Promise<Game[]> {
    return (await this.call<Api['HistoryPage']>(`/api/players/${name}/games`)).games;
  }

  /** Two new players and a game between them, whose seats the first device to arrive takes. */
  async pair(terms: object = {}, names: [object, object] = [{}, {}]) {
    const [white, black] = await this.players(...names);
    const pairs = [{ white: white.name, black: black.name }];
    const { games } = await this.call<Api['GameList']>('/admin/games', { pairs, time_control: '5+3', ...terms });
    return { id: must(games[0]).game_id, white, black };
  }

  /** A game that the API holds both seats of. */
  async challenge(white: Member, black: Member, terms: object) {
    const { challenge_id } = await this.call<Api['Challenge']>(
      '/api/chess/challenges',
      { color: 'white', ...terms },
      white.token,
    );
    await this.call(`/api/chess/challenges/${challenge_id}/accept`, {}, black.token);
    return challenge_id;
  }

  move(id: string, player: Member, move_number: number, uci: string) {
    const body = { move_number, uci, idempotency_key: crypto.randomUUID() };
    return this.call<Api['MoveEvent']>(`/api/chess/games/${id}/move`, body, player.token);
  }

  game(id: string, player?: Member) {
    return this.call<Game>(`/api/chess/games/${id}`, undefined, player?.token);
  }
}

export class Server extends Site {
  private readonly dataDir = mkdtempSync(join(tmpdir(), 'flagfall-web-'));
  private child: ChildProcess | undefined;
  private settings: string[] = [];
  /** All that it has written to its standard output. */
  printed = '';

  /** `settings` are further flags. */
  static start(...settings: string[]): Promise<Server> {
    return Server.startWith(async () => settings);
  }

  /** For flags that depend on the site's own address. */
  static async startWith(settingsFor: (url: string) => Promise<string[]>): Promise<Server> {
    const server = new Server(`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`, TOKEN);
    server.settings = await settingsFor(server.url);
    await server.run();
    return server;
  }

  async run(): Promise<void> {
    const listeners = ['--listen', new URL(this.url).host, '--admin-listen', new URL(this.adminUrl).host];
    const flags = ['standalone', ...listeners, '--admin-token', TOKEN, '--data-dir', this.dataDir, ...this.settings];
    // npm puts a script called `stockfish` on the path, which the analyst would take for the engine.
    const PATH = required('PATH').replace(/[^:]*node_modules[^:]*:/g, '');
    // Few tests need an analyst, and at its usual priority it would starve beside the others.
    const env = { ...process.env, PATH, FLAGFALL_ANALYST: 'off', FLAGFALL_ENGINE_NICENESS: '0' };
    const child = spawn(required('FLAGFALL_BIN'), flags, {
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.child = child;
    let log = '';
    child.stdout.on('data', (text) => {
      this.printed += text;
    });
    child.stderr.on('data', (text) => {
      log = (log + text).slice(-4000);
    });
    while (!(await fetch(`${this.adminUrl}/readyz`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null) throw new Error(`The server exited:\n${log}`);
      await pause(25);
    }
  }

  async kill(): Promise<void> {
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.dataDir, { recursive: true });
  }
}

const TOKEN = 'the-browser-tests-admin-token';

/** Stands between one browser and the server. */
export async function startRelay(target: string) {
  const sockets = new Set<Socket>();
  let isStalled = false;
  const relay = createServer((near) => {
    if (isStalled) return void near.destroy();
    const far = connect(Number(new URL(target).port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.pipe(to);
      from.on('error', () => to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    /** The connections that are open now stay open, but carry nothing more. New ones are refused. */
    stall(): void {
      isStalled = true;
      for (const socket of sockets) socket.unpipe();
    },
    /** The connections that are open now are closed. New ones are refused. */
    cut(): void {
      isStalled = true;
      for (const socket of sockets) socket.destroy();
    },
    /** New connections work again. */
    mend(): void {
      isStalled = false;
    },
    close(): void {
      for (const socket of sockets) socket.destroy();
      relay.close();
    },
  };
}
