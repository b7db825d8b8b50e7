// A spectator's socket, and the games that it shows: one, TV's current one, or all the boards of an event.
import { signal } from '@preact/signals';
import { Socket } from '../api/socket.ts';
import type { ServerMessage } from '../api/types.ts';
import { Mirror } from '../online/mirror.ts';

const HEARTBEAT_MS = 8000;

export class Broadcast {
  /** In the order that they came. */
  readonly games = signal<readonly Mirror[]>([]);
  readonly socket: Socket;

  constructor(
    path: string,
    private readonly keeps: 'latest' | 'all',
  ) {
    this.socket = new Socket({ path, heartbeatMs: () => HEARTBEAT_MS, onMessage: (message) => this.receive(message) });
  }

  close(): void {
    this.socket.close();
  }

  private receive(message: ServerMessage): void {
    if (!('game_id' in message)) return;
    const known = this.games.value.find((mirror) => mirror.id === message.game_id);
    if (known && !known.receive(message)) this.socket.reconnect();
    if (known || message.type !== 'game.state') return;
    // A delayed game's stamps lie in the past, so its clocks run from the moment that they are shown.
    const mirror = new Mirror(message.game, () => this.socket.time.sentAt(performance.now()));
    this.games.value = this.keeps === 'all' ? [...this.games.value, mirror] : [mirror];
  }
}
