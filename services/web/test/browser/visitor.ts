// A person at a browser: what they can do to a page, and what they can see on it.

import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { PieceNode } from '@lichess-org/chessground/types';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { must } from '../must.ts';
import { type Member, required } from './server.ts';

export const DESKTOP = { viewport: { width: 1280, height: 780 } };
export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

/** Leads to loopback, but unlike localhost it gets none of what a browser keeps for HTTPS. */
export const LAN_HOST = 'clubhouse.test';

export function launchChromium(): Promise<Browser> {
  // The headless shell is the same engine without the windows' own interface, which costs more than a test's page.
  const places = ['chromium-headless-shell', 'chromium', 'chromium-browser'].flatMap((name) =>
    required('PATH')
      .split(delimiter)
      .map((dir) => join(dir, name)),
  );
  const executablePath = places.find(existsSync);
  if (!executablePath) throw new Error('There is no chromium on PATH.');
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`],
  });
}

export interface VisitOptions extends BrowserContextOptions {
  /** Signed in as this player of `/admin/players`. */
  as?: Member;
  /** What the browser's storage holds already. */
  stored?: Record<string, unknown>;
  /** Runs in each page before the client does. */
  prepare?: () => void;
  /** Faults that the test brings about on purpose. */
  tolerates?: RegExp;
}

export class Visitor {
  tolerates: RegExp | undefined;

  constructor(
    readonly page: Page,
    private readonly origin: string,
    /** Uncaught errors, breaches of the Content-Security-Policy, and requests to other hosts, in any of their tabs. */
    readonly faults: string[] = [],
  ) {
    page.setDefaultTimeout(40_000);
    page.on('pageerror', (error) => this.faults.push(error.stack ?? error.message));
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && this.faults.push(line.text()));
    page.on(
      'request',
      (request) => /^http/.test(request.url()) && !request.url().startsWith(origin) && this.faults.push(request.url()),
    );
  }

  static async arrive(
    browser: Browser,
    url: string,
    { as, stored, prepare, tolerates, ...options }: VisitOptions = {},
  ) {
    const { origin } = new URL(url);
    const account = as && { account: { token: as.token, player: { id: as.id, name: as.name, guest: false } } };
    const localStorage = Object.entries({ ...account, ...stored }).map(([key, value]) => ({
      name: `flagfall.${key}`,
      value: JSON.stringify(value),
    }));
    const context = await browser.newContext({
      ...DESKTOP,
      baseURL: origin,
      serviceWorkers: 'block',
      reducedMotion: 'reduce',
      storageState: { cookies: [], origins: [{ origin, localStorage }] },
      ...options,
    });
    if (prepare) await context.addInitScript(prepare);
    const visitor = new Visitor(await context.newPage(), origin);
    visitor.tolerates = tolerates;
    await visitor.page.goto(url);
    return visitor;
  }

  /** Another tab of the same browser. */
  async openTab(address: string): Promise<Visitor> {
    const tab = new Visitor(await this.page.context().newPage(), this.origin, this.faults);
    await tab.page.goto(address);
    return tab;
  }

  control(name: string | RegExp) {
    const named = (role: Parameters<Page['getByRole']>[0]) => this.page.getByRole(role, { name, exact: true });
    return named('button').or(named('link')).or(named('tab')).or(named('radio')).or(named('checkbox'));
  }

  /** Of two controls with one name, the later is the one in a dialog or in the panel. */
  async press(...names: (string | RegExp)[]): Promise<void> {
    for (const name of names) await this.control(name).last().click();
  }

  /** The dialog is fetched first, and until it has come the header has a Play of its own. */
  async openSettings(tab: string): Promise<void> {
    await this.press('Settings');
    await this.page.getByRole('dialog').getByRole('tab', { name: tab }).click();
  }

  /** Each field by its whole label. */
  async fill(fields: Record<string, string>): Promise<void> {
    for (const [label, text] of Object.entries(fields)) await this.page.getByLabel(label, { exact: true }).fill(text);
  }

  /** The text of the file that pressing this saves. */
  async download(name: string): Promise<string> {
    const [saved] = await Promise.all([this.page.waitForEvent('download'), this.press(name)]);
    return readFileSync(await saved.path(), 'utf8');
  }

  async sees(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).and(this.page.locator(':not(#announcer *)')).first().waitFor();
  }

  async hears(text: string): Promise<void> {
    await this.page.locator('#announcer p', { hasText: text }).first().waitFor({ state: 'attached' });
  }

  async centreOf(square: string): Promise<[number, number]> {
    const { x, y, width, height } = must(await this.page.locator(`.squares [aria-label^="${square}"]`).boundingBox());
    return [x + width / 2, y + height / 2];
  }

  /** Clicks the two squares of a move, whatever comes of it. */
  async clickMove(uci: string): Promise<void> {
    for (const square of [uci.slice(0, 2), uci.slice(2, 4)])
      await this.page.mouse.click(...(await this.centreOf(square)));
  }

  async tap(uci: string): Promise<void> {
    for (const square of [uci.slice(0, 2), uci.slice(2, 4)])
      await this.page.touchscreen.tap(...(await this.centreOf(square)));
  }

  async drag(uci: string, button: 'left' | 'right' = 'left'): Promise<void> {
    await this.page.mouse.move(...(await this.centreOf(uci.slice(0, 2))));
    await this.page.mouse.down({ button });
    await this.page.mouse.move(...(await this.centreOf(uci.slice(2, 4))), { steps: 2 });
    await this.page.locator(button === 'left' ? '.squares .target' : '.cg-shapes line').waitFor({ state: 'attached' });
    await this.page.mouse.up({ button });
  }

  async play(...moves: string[]): Promise<void> {
    for (const uci of moves) {
      const before = (await this.moves()).length;
      await this.clickMove(uci);
      await this.seesPlies(before + 1);
    }
  }

  async type(move: string): Promise<void> {
    const field = this.page.getByLabel('Type a move');
    await field.fill(move);
    await field.press('Enter');
  }

  /** Waits for at least this many moves in the list. */
  async seesPlies(count: number): Promise<void> {
    await this.page
      .locator('.moves > .move')
      .nth(count - 1)
      .waitFor();
  }

  moves(): Promise<string[]> {
    return this.page.locator('.moves > .move').allTextContents();
  }

  /** The PGN that Export offers. */
  async exported(): Promise<string> {
    await this.press('Export');
    const pgn = await this.page.getByLabel('PGN', { exact: true }).inputValue();
    await this.press('Close');
    return pgn;
  }

  /** The pieces as chessground draws them, such as "e4 white pawn". */
  pieces(): Promise<string[]> {
    const read = (pieces: PieceNode[]) => pieces.map((piece) => `${piece.cgKey} ${piece.cgPiece}`).sort();
    return this.page.locator('cg-board piece').evaluateAll(read);
  }

  clock(side: 'White' | 'Black'): Promise<string | null> {
    return this.page.getByRole('timer', { name: `${side}’s clock` }).textContent();
  }
}

/** Plays moves in turn, from move `first`, each once its player has seen the one before. */
export async function alternate(players: Visitor[], moves: string, first = 0): Promise<void> {
  for (const [index, uci] of moves.split(' ').entries()) {
    const ply = first + index;
    await must(players[ply % 2]).play(uci);
    await must(players[(ply + 1) % 2]).seesPlies(ply + 1);
  }
}
