// Where a game of this browser's is saved. One tab at a time has the game, so that an older tab can neither save over
// newer moves, nor run the clock down, nor have its own bot reply.
import { signal } from '@preact/signals';
import { randomId } from '../api/identity.ts';
import { load, save, watch } from '../shell/storage.ts';

export class Slot<T> {
  /** Another tab has taken the game since this one did. */
  readonly isElsewhere = signal(false);
  readonly close: () => void;

  private readonly tab = randomId();
  private readonly holderKey: string;

  constructor(private readonly key: string) {
    this.holderKey = `${key}.holder`;
    this.close = watch(this.holderKey, () => this.check());
  }

  /** Makes the game this tab's, and returns it as it was last saved. */
  take(): T | undefined {
    save(this.holderKey, this.tab);
    this.isElsewhere.value = false;
    return load<T>(this.key);
  }

  save(record: T): void {
    // Word of another tab may still be on its way.
    this.check();
    if (!this.isElsewhere.peek()) save(this.key, record);
  }

  private check(): void {
    this.isElsewhere.value = (load<string>(this.holderKey) ?? this.tab) !== this.tab;
  }
}
