// A WebSocket that heals: heartbeats find a stalled one, and a lost one is opened again.
import { signal } from '@preact/signals';
import { ServerTime } from './server-time.ts';
import type { ClientMessage, ServerMessage } from './types.ts';

const CONNECT_TIMEOUT_MS = 6000;
const PONG_TIMEOUT_MS = 3000;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 5000;
const SERVER_RESTARTING = 1012;

export interface SocketOptions {
  path: string;
  /** Sent first on every connection. */
  greeting?: ClientMessage;
  /** The pause between a pong and the next ping. */
  heartbeatMs: () => number;
  onMessage: (message: ServerMessage) => void;
}

/** Jitter keeps the clients of a server that died from all returning at the same moment. */
export const retryDelayMs = (failures: number, random: number): number =>
  Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + random / 2);

export class Socket {
  readonly state = signal<'connecting' | 'open' | 'lost'>('connecting');
  readonly lagMs = signal<number | undefined>(undefined);
  readonly time = new ServerTime();

  private socket: WebSocket | undefined;
  /** One timer serves all states: the next ping, the deadline of an answer, or the next attempt. */
  private timer: ReturnType<typeof setTimeout> | undefined;
  private pingSentAt: number | undefined;
  private lastRoundTripMs = Infinity;
  private failures = 0;
  private readonly listening = new AbortController();

  constructor(private readonly options: SocketOptions) {
    for (const event of ['focus', 'online', 'visibilitychange']) {
      addEventListener(event, () => document.hidden || this.check(), { signal: this.listening.signal });
    }
    addEventListener('offline', () => this.check(), { signal: this.listening.signal });
    this.connect();
  }

  /** Returns whether the message left. Nothing is queued: whoever needs it delivered sends it again. */
  send(message: ClientMessage): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  /** Finds out now whether the server is there, rather than at the next heartbeat or attempt. */
  check(): void {
    if (!this.socket) this.connect();
    else if (this.pingSentAt === undefined) this.ping();
  }

  reconnect(): void {
    this.lose(0);
  }

  close(): void {
    this.listening.abort();
    this.drop();
  }

  private connect(): void {
    const socket = new WebSocket(location.origin.replace(/^http/, 'ws') + this.options.path);
    this.socket = socket;
    this.after(CONNECT_TIMEOUT_MS, () => this.lose());
    socket.onopen = () => {
      if (this.options.greeting) this.send(this.options.greeting);
      this.ping();
    };
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.lose(code === SERVER_RESTARTING && this.failures === 0 ? 0 : undefined);
  }

  private receive(message: ServerMessage): void {
    if (message.type === 'pong' && this.pingSentAt !== undefined) {
      const now = performance.now();
      this.time.sample(this.pingSentAt, now, message.server_now_ms);
      // One slow answer is more often this page drawing a new screen than the network.
      const roundTripMs = Math.round(now - this.pingSentAt);
      this.lagMs.value = Math.min(roundTripMs, this.lastRoundTripMs);
      this.lastRoundTripMs = roundTripMs;
      this.pingSentAt = undefined;
      this.failures = 0;
      this.after(this.options.heartbeatMs(), () => this.ping());
    }
    if (message.type !== 'error') this.state.value = 'open';
    this.options.onMessage(message);
  }

  private ping(): void {
    if (!this.send({ type: 'ping' })) return;
    this.pingSentAt = performance.now();
    this.after(PONG_TIMEOUT_MS, () => this.lose());
  }

  private lose(delayMs = retryDelayMs(this.failures, Math.random())): void {
    this.drop();
    this.failures++;
    this.state.value = 'lost';
    this.after(delayMs, () => this.connect());
  }

  /** Does not wait for the closing handshake, which a dead network never finishes. */
  private drop(): void {
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = undefined;
    this.pingSentAt = undefined;
  }

  private after(delayMs: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delayMs);
  }
}
