// Measures the client's targets in Chromium, against the binary named by FLAGFALL_BIN. Usage: npm run bench

import type { PieceNode } from '@lichess-org/chessground/types';
import { type Line, movesOf, startAt } from '../client/chess/line.ts';
import { Server } from '../test/browser/server.ts';
import { LAN_HOST, launchChromium, type VisitOptions, Visitor } from '../test/browser/visitor.ts';
import { must } from '../test/must.ts';
import { extended } from '../test/seeded.ts';
import { startStockfish } from '../test/stockfish.ts';

declare const scheduler: { postTask(task: () => unknown, options: { priority: string }): void };

type Pair = Awaited<ReturnType<Server['pair']>>;

const server = await Server.start();
const browser = await launchChromium();

async function measure(
  name: string,
  target: number,
  path: string,
  options: VisitOptions,
  take: (visitor: Visitor) => Promise<number>,
) {
  const visitor = await Visitor.arrive(browser, new URL(path, server.url).href, {
    reducedMotion: 'no-preference',
    ...options,
  });
  // tsx names functions through this, also those that are sent into the page.
  await visitor.page.evaluate('globalThis.__name = (named) => named');
  const figure = await take(visitor);
  await visitor.page.context().close();
  console.log(`${name}: ${Math.round(figure * 10) / 10} (at most ${target})`);
  if (!(figure <= target)) process.exitCode = 1;
}

async function gamePageKb(visitor: Visitor): Promise<number> {
  await visitor.page.locator('.clock.running').waitFor();
  const files = await visitor.page.evaluate(() =>
    performance.getEntriesByType('resource').map((entry) => entry.toJSON()),
  );
  return files
    .filter(({ name }) => /\.(js|css)$/.test(name))
    .reduce((sum, file) => sum + file.encodedBodySize / 1000, 0);
}

/** Counts frames from the press on the target square until the piece belongs there. */
async function framesToShowMove(visitor: Visitor, game: Pair): Promise<number> {
  let most = 0;
  await visitor.sees('Your first move');
  for (const [index, file] of [...'abcdefgh'].entries()) {
    await visitor.page.mouse.click(...(await visitor.centreOf(`${file}2`)));
    await visitor.page.evaluate((square) => {
      const isShown = () =>
        [...document.querySelectorAll<PieceNode>('cg-board piece')].some((piece) => piece.cgKey === square);
      const counted = new Promise((resolve) => {
        // A task posted from a frame’s callback runs just after that frame is painted.
        const afterFrame = (frames: number): unknown =>
          requestAnimationFrame(() =>
            scheduler.postTask(() => (isShown() ? resolve(frames) : afterFrame(frames + 1)), {
              priority: 'user-blocking',
            }),
          );
        addEventListener('mousedown', () => afterFrame(1), { once: true, capture: true });
      });
      Object.assign(globalThis, { counted });
    }, `${file}3`);
    await visitor.page.mouse.click(...(await visitor.centreOf(`${file}3`)));
    most = Math.max(most, await visitor.page.evaluate<number>('counted'));
    await visitor.seesPlies(2 * index + 1);
    await visitor.page.locator('.board:not(.unconfirmed)').waitFor();
    await server.move(game.id, game.black, 2 * index + 2, `${file}7${file}6`);
    await visitor.seesPlies(2 * index + 2);
  }
  return most;
}

const anHourWrong = () => {
  const trueNow = Date.now;
  Date.now = () => trueNow() + 3_600_000;
};

/** Compares the moments at which the seconds turn with the server's, which shares this machine's true time. */
async function clockErrorMs(visitor: Visitor, game: Pair): Promise<number> {
  await visitor.sees('Your first move');
  const turns = await visitor.page.locator('.clock.running').evaluate(
    (face) =>
      new Promise<[string, number][]>((resolve) => {
        const seen: [string, number][] = [];
        const note = () =>
          seen.push([face.textContent ?? '', performance.timeOrigin + performance.now()]) === 12 && resolve(seen);
        new MutationObserver(note).observe(face, { subtree: true, characterData: true });
      }),
  );
  const { clock, server_now_ms } = await server.game(game.id, game.white);
  const errors = turns.map(([text, at]) => {
    const [minutes = 0, seconds = 0] = text.split(':').map(Number);
    return Math.abs((60 * minutes + seconds + 1) * 1000 - (must(clock).white_ms - (at - server_now_ms)));
  });
  return Math.max(...errors);
}

async function instantReplyMs(visitor: Visitor): Promise<number> {
  await visitor.press('Instant', 'Start');
  const times = [];
  for (const [index, uci] of ['g1f3', 'g2g3', 'f1g2', 'e1g1', 'd2d3'].entries()) {
    const started = performance.now();
    await visitor.clickMove(uci);
    await visitor.page.waitForFunction(
      (plies) => document.querySelectorAll('.moves > .move').length === plies,
      2 * index + 2,
    );
    times.push(performance.now() - started);
  }
  return Math.max(...times);
}

async function fortyMoves(): Promise<string> {
  const engine = await startStockfish();
  let line: Line = [startAt()];
  while (line.length <= 80) line = extended(line, (await engine.search({ line, ms: 5000, depth: 8 })).best);
  engine.close();
  return movesOf(line).join(' ');
}

async function reviewS(visitor: Visitor): Promise<number> {
  await visitor.press('Import');
  await visitor.page.getByLabel('PGN or FEN').fill(await fortyMoves());
  await visitor.press('Load', 'Review', 'Review the game');
  const started = performance.now();
  await visitor.page.getByRole('rowheader', { name: 'Accuracy' }).waitFor({ timeout: 120_000 });
  return (performance.now() - started) / 1000;
}

try {
  const [moving, waiting] = [await server.pair(), await server.pair()];
  // Browsers ask for Brotli only over HTTPS and on localhost.
  for (const [encoding, host] of Object.entries({ Brotli: '127.0.0.1', gzip: LAN_HOST })) {
    for (const locale of ['en', 'ru']) {
      const { id, white } = await server.pair();
      const url = `${server.url.replace('127.0.0.1', host)}/game/${id}`;
      await measure(
        `Script and style of the game page, ${locale}, ${encoding}, KB`,
        100,
        url,
        { as: white, locale },
        gamePageKb,
      );
    }
  }
  await measure(
    'Frames until one’s own move shows, worst of 8',
    1,
    `/game/${moving.id}`,
    { as: moving.white },
    (visitor) => framesToShowMove(visitor, moving),
  );
  await measure(
    'Clock error with the device an hour wrong, ms, worst of 12',
    100,
    `/game/${waiting.id}`,
    { as: waiting.white, prepare: anHourWrong },
    (visitor) => clockErrorMs(visitor, waiting),
  );
  await measure('Reply of the default bot at the Instant pace, ms, worst of 5', 1000, '/computer', {}, instantReplyMs);
  await measure('Review of a 40-move game, s', 30, '/analysis', {}, reviewS);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
