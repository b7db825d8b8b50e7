// A spectator's socket, and the games that it shows: one, TV's current one, or all the boards of an event.
import { signal } from '@preact/signals';
import { token } from '../api/identity.ts';
import { Socket } from '../api/socket.ts';
import type { ServerMessage } from '../api/types.ts';
import { hasRules } from '../chess/variant-rules.ts';
import { Mirror } from '../online/mirror.ts';
import { socketOrigins } from '../region/choice.ts';
import { notifyFailure } from '../shell/notices.ts';
import { isMembersOnly } from '../shell/site.ts';
import { loadKit } from '../variant/load.ts';

const HEARTBEAT_MS = 8000;
/** How long TV stays on a finished game, once the next has come. */
const RESULT_MS = 6000;

export class Broadcast {
  /** In the order that they came. */
  readonly games = signal<readonly Mirror[]>([]);
  readonly socket: Socket;
  /** Followed, but not shown yet. */
  private next: Mirror | undefined;
  private nextTimer: ReturnType<typeof setTimeout> | undefined;
  /** What has come while a variant's rules are being fetched. */
  private backlog: ServerMessage[] | undefined;

  constructor(
    path: string,
    private readonly keeps: 'latest' | 'all',
  ) {
    const bearer = isMembersOnly.peek() ? token.peek() : undefined;
    this.socket = new Socket({
      origins: socketOrigins,
      path: bearer ? `${path}?auth=true` : path,
      greeting: bearer ? { type: 'auth', token: bearer } : undefined,
      heartbeatMs: () => HEARTBEAT_MS,
      onMessage: (message) => this.receive(message),
    });
  }

  close(): void {
    clearTimeout(this.nextTimer);
    this.socket.close();
  }

  private receive(message: ServerMessage): void {
    if (!('game_id' in message)) return;
    if (message.type === 'game.state' && !hasRules(message.game.variant) && !this.backlog) void this.awaitRules();
    if (this.backlog) return void this.backlog.push(message);
    const known = [...this.games.value, this.next].find((mirror) => mirror?.id === message.game_id);
    if (known && !known.receive(message)) this.socket.reconnect();
    if (known || message.type !== 'game.state') return;
    // A delayed game's stamps lie in the past, so its clocks run from the moment that they are shown.
    const mirror = new Mirror(message.game, () => this.socket.time.sentAt(performance.now()));
    if (this.keeps === 'all') this.games.value = [...this.games.value, mirror];
    else this.switchTo(mirror);
  }

  private async awaitRules(): Promise<void> {
    const backlog: ServerMessage[] = [];
    this.backlog = backlog;
    await loadKit().catch(notifyFailure);
    this.backlog = undefined;
    // If the rules have not come, the other boards go on.
    for (const message of backlog)
      if (message.type !== 'game.state' || hasRules(message.game.variant)) this.receive(message);
  }

  private switchTo(mirror: Mirror): void {
    const show = (): void => {
      this.games.value = [mirror];
      this.next = undefined;
    };
    clearTimeout(this.nextTimer);
    this.next = mirror;
    if (this.games.value[0]?.result.value) this.nextTimer = setTimeout(show, RESULT_MS);
    else show();
  }
}
