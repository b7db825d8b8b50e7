// The page's copy of one of the player's lists on the server. It is emptied when the player changes, and read again
// whenever it may have gone stale: on each new connection, when the tab comes back, and while a screen shows it.
import { type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { myId } from '../api/identity.ts';
import { onReturn } from './current.ts';
import { listen } from './link.ts';

export class Copy<T> {
  readonly latest: ReadonlySignal<T>;
  private readonly held: Signal<T>;
  /** These keep a slow answer from replacing newer news. */
  private reads = 0;
  private heldRead = 0;
  private changes = 0;

  constructor(
    private readonly empty: T,
    private readonly read: () => Promise<T> | undefined,
  ) {
    this.held = signal(empty);
    this.latest = this.held;
  }

  follow(): void {
    myId.subscribe(() => this.change(() => this.empty));
    listen((message) => message.type === 'hello' && this.refresh());
    onReturn(() => this.refresh());
  }

  /** Without an answer the copy stays as it is, and the page says that it is cut off. */
  async refresh(): Promise<void> {
    const [read, changes] = [++this.reads, this.changes];
    const value = myId.peek() ? await this.read()?.catch(() => undefined) : undefined;
    if (value === undefined || read < this.heldRead) return;
    if (changes !== this.changes) return this.refresh();
    this.heldRead = read;
    this.held.value = value;
  }

  /** For news that the server has pushed. */
  change(update: (before: T) => T): void {
    this.changes++;
    this.held.value = update(this.held.peek());
  }
}

/** Reads the copy now, and then every `everyMs` that the tab is visible, for changes that are not pushed. */
export function useFresh<T>(copy: Copy<T>, everyMs: number | false): void {
  useEffect(() => {
    void copy.refresh();
    const timer = everyMs ? setInterval(() => document.hidden || copy.refresh(), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [copy, everyMs]);
}
