// Stockfish in a Web Worker: started when first needed, and freed when told.
import { signal } from '@preact/signals';
import { keepEngineOffline } from '../shell/offline.ts';
import { type Build, engineFiles, usableBuilds } from './builds.ts';
import { Engine, type Found, type Launch, type Search } from './uci.ts';

const PROBE_MS = 5000;

const launcher =
  (build: Build): Launch =>
  (onLine, onFailure) => {
    const worker = new Worker(build.script);
    worker.onmessage = ({ data }) => onLine(String(data));
    worker.onerror = (event) => {
      event.preventDefault();
      onFailure(new Error('The engine did not start.'));
    };
    return { send: (command) => worker.postMessage(command), close: () => worker.terminate() };
  };

/** A worker's error does not say whether its files arrived. */
const canFetch = (file: string): Promise<boolean> =>
  fetch(file, { signal: AbortSignal.timeout(PROBE_MS) }).then(
    ({ ok }) => ok,
    () => false,
  );

export class EngineWorker {
  readonly state = signal<'off' | 'loading' | 'ready' | 'failed'>('off');
  /** Whether it failed because its files are not stored and cannot be fetched. */
  isUnreachable = false;
  private engine: Engine | undefined;
  private starting: Promise<Engine | undefined> | undefined;

  /** Resolves to nothing if the engine failed or was closed meanwhile. */
  start(): Promise<Engine | undefined> {
    this.starting ??= this.launch();
    return this.starting;
  }

  /** Resolves to nothing if the search was aborted or the engine failed; `state` tells which. */
  async search(search: Search, abort: AbortSignal): Promise<Found | undefined> {
    const engine = await this.start();
    try {
      return await engine?.search(search, abort);
    } catch {
      if (!abort.aborted && engine === this.engine) this.state.value = 'failed';
      return undefined;
    }
  }

  retry(): void {
    this.close();
    void this.start();
  }

  close(): void {
    this.engine?.close();
    this.engine = undefined;
    this.starting = undefined;
    this.state.value = 'off';
  }

  private async launch(): Promise<Engine | undefined> {
    this.state.value = 'loading';
    this.isUnreachable = false;
    for (const build of usableBuilds()) {
      const engine = new Engine(launcher(build));
      this.engine = engine;
      const isUp = await engine.handshake(build.threads).then(
        () => true,
        () => false,
      );
      if (engine !== this.engine) return undefined;
      if (isUp) {
        this.state.value = 'ready';
        void keepEngineOffline();
        return engine;
      }
    }
    const failed = this.engine;
    this.isUnreachable = (await Promise.all(engineFiles().map(canFetch))).includes(false);
    if (failed === this.engine) this.state.value = 'failed';
    return undefined;
  }
}
