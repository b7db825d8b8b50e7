// Speaks UCI to one Stockfish. Searches run strictly one after another, and each hears only its own output,
// so a stale search can never answer for a newer position. It knows nothing of workers.
import { type Line, movesOf, PASS } from '../chess/line.ts';
import { MATE, type Score } from './score.ts';

const HANDSHAKE_TIMEOUT_MS = 60_000;
/** An engine that overruns its search by this much has hung. */
const OVERRUN_MS = 20_000;

/** A running engine's two ends. */
export interface Port {
  send(command: string): void;
  close(): void;
}
export type Launch = (onLine: (line: string) => void, onFailure: (error: Error) => void) => Port;

export interface Variation {
  readonly moves: readonly string[];
  /** For the side to move. */
  readonly score: Score;
  readonly depth: number;
  /** False for a mere bound, from a depth that was cut short. */
  readonly isExact: boolean;
}

export interface Search {
  readonly line: Line;
  readonly ms: number;
  readonly depth?: number;
  /** Restricts the search to these moves. */
  readonly among?: readonly string[];
  readonly options?: Record<string, number | boolean>;
  readonly onProgress?: (variations: Variation[]) => void;
}

export interface Found {
  readonly best: string;
  /** Best first. */
  readonly variations: Variation[];
}

function readInfo(text: string): [rank: number, Variation] | undefined {
  const match = text.match(/^info depth (\d+) .*multipv (\d+) score (cp|mate) (-?\d+)( \w+bound)? .*\bpv (.+)/);
  if (!match) return undefined;
  const [, depth, rank, kind, amount, bound, moves = ''] = match;
  const score = kind === 'cp' ? Number(amount) : Math.sign(Number(amount)) * MATE - Number(amount);
  return [Number(rank), { moves: moves.trim().split(' '), score, depth: Number(depth), isExact: !bound }];
}

export class Engine {
  private readonly port: Port;
  private readonly options = new Map<string, number | boolean>();
  private queue: Promise<unknown> = Promise.resolve();
  private reader: { read(line: string): void; fail(error: Error): void } | undefined;
  private failure: Error | undefined;

  constructor(launch: Launch) {
    this.port = launch(
      (line) => this.reader?.read(line),
      (error) => this.fail(error),
    );
  }

  async handshake(threads: number): Promise<void> {
    await this.exchange('uci', 'uciok', HANDSHAKE_TIMEOUT_MS);
    this.configure({ Threads: threads });
    await this.exchange('isready', 'readyok', HANDSHAKE_TIMEOUT_MS);
  }

  /** Rejects once `signal` aborts, but only after the engine has stopped, so the next search starts clean. */
  search(search: Search, signal?: AbortSignal): Promise<Found> {
    const found = this.queue.then(() => this.run(search, signal));
    this.queue = found.catch(() => undefined);
    return found;
  }

  close(): void {
    this.fail(new Error('The engine was stopped.'));
  }

  private async run({ line, ms, depth, among, options, onProgress }: Search, signal?: AbortSignal): Promise<Found> {
    signal?.throwIfAborted();
    this.configure({ ...options, UCI_Chess960: line[0].variant === 'chess960' });
    // Stockfish cannot play a null move, so it starts after the last one.
    const start = line.findLast(({ uci }) => uci === PASS) ?? line[0];
    this.port.send(['position fen', start.fen, 'moves', ...movesOf(line).slice(line.indexOf(start))].join(' '));
    const limits = [
      `movetime ${Math.max(1, Math.round(ms))}`,
      depth && `depth ${depth}`,
      among && `searchmoves ${among.join(' ')}`,
    ];
    const byRank = new Map<number, Variation>();
    const stop = (): void => this.port.send('stop');
    signal?.addEventListener('abort', stop);
    const last = await this.exchange(`go ${limits.filter(Boolean).join(' ')}`, 'bestmove', ms + OVERRUN_MS, (text) => {
      const info = readInfo(text);
      if (!info || signal?.aborted) return;
      byRank.set(...info);
      // Lines come as a batch for each depth; half a batch could show one move twice.
      if (info[0] === byRank.size) onProgress?.([...byRank.values()]);
    }).finally(() => signal?.removeEventListener('abort', stop));
    signal?.throwIfAborted();
    return { best: last.split(' ')[1] ?? '', variations: [...byRank.values()].sort((a, b) => b.score - a.score) };
  }

  /** Only changes are sent, because setting `Hash` empties the table. */
  private configure(options: Record<string, number | boolean>): void {
    for (const [name, value] of Object.entries(options)) {
      if (this.options.get(name) !== value) this.port.send(`setoption name ${name} value ${value}`);
      this.options.set(name, value);
    }
  }

  private exchange(
    command: string,
    answer: string,
    timeoutMs: number,
    onLine?: (line: string) => void,
  ): Promise<string> {
    if (this.failure) return Promise.reject(this.failure);
    const timer = setTimeout(() => this.fail(new Error('The engine stopped answering.')), timeoutMs);
    return new Promise<string>((resolve, fail) => {
      this.reader = { read: (line) => (line.startsWith(answer) ? resolve(line) : onLine?.(line)), fail };
      this.port.send(command);
    }).finally(() => clearTimeout(timer));
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.port.close();
    this.reader?.fail(this.failure);
  }
}
