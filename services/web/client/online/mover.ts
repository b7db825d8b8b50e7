// One's own moves on their way to the server. A move is shown at once, kept in storage until it is answered, and
// sent again under the same key for as long as it is not. A premove waits on the server.
import { batch, computed, type Signal, signal } from '@preact/signals';
import { randomId } from '../api/identity.ts';
import { explain, isTransient } from '../api/refusal.ts';
import type { ClientMessage, Received, ServerMessage } from '../api/types.ts';
import { after, type Line, movesOf, tip } from '../chess/line.ts';
import { t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { load, save } from '../shell/storage.ts';
import type { Mirror } from './mirror.ts';

const RESEND_MS = 2000;

interface OwnMove {
  readonly move_number: number;
  readonly uci: string;
  readonly idempotency_key: string;
  /** Lets the server refuse a move that was made before a takeback. */
  readonly seq: number;
}

export class Mover {
  readonly pending: Signal<OwnMove | undefined>;
  private readonly held = signal<OwnMove | undefined>(undefined);
  readonly premove = computed(() => this.held.value?.uci);

  /** The server's moves, and the pending one after them. */
  readonly line = computed((): Line => {
    const confirmed = this.mirror.line.value;
    const move = this.pending.value;
    const next = move?.move_number === confirmed.length && after(tip(confirmed), move.uci);
    return next ? [...confirmed, next] : confirmed;
  });

  /** The moves that were on the board when the premove was made. */
  private heldAfter = '';
  private resendTimer: ReturnType<typeof setTimeout> | undefined;

  /** `write` sends a command under the lease, if this device holds it. */
  constructor(
    private readonly mirror: Mirror,
    private readonly write: (message: Extract<ClientMessage, { type: 'game.move' | 'game.premove' }>) => void,
  ) {
    this.pending = signal(load<OwnMove>(`move.${mirror.id}`, 'tab'));
    this.dropIfSettled();
  }

  play(uci: string): void {
    if (this.pending.value) return;
    this.setPending(this.ownMove(uci, 0));
    this.resend();
  }

  setPremove(uci: string | undefined): void {
    if (uci === this.premove.peek()) return;
    this.held.value = uci ? this.ownMove(uci, 1) : undefined;
    this.heldAfter = this.shownMoves();
    this.sendPremove();
  }

  /** Sends all that the server may have missed. It may also still hold a premove from before a reload. */
  resume(): void {
    this.resend();
    const { game } = this.mirror;
    if ((this.held.value || !this.pending.value) && game.value.status === 'active') this.sendPremove();
  }

  /** Follows the mirror's own handling of the message. */
  receive(message: ServerMessage): void {
    const move = this.pending.value;
    batch(() => {
      if (message.type === 'error') this.refused(message);
      if (message.type === 'game.move' && message.move_number === move?.move_number) this.setPending(undefined);
      this.dropIfSettled();
      // If the server has lost the premove, a `game.lease` follows, and `resume` sends it again.
      if (message.type === 'game.state' && this.shownMoves() !== this.heldAfter) this.setPremove(undefined);
      if (message.type === 'game.move') this.releasePremove();
    });
  }

  /** Forgets everything unconfirmed, because another device has the seat. */
  abandon(): void {
    this.setPending(undefined);
    this.held.value = undefined;
  }

  close(): void {
    clearTimeout(this.resendTimer);
  }

  private shownMoves(): string {
    return movesOf(this.line.value).join();
  }

  private ownMove(uci: string, pliesAhead: number): OwnMove {
    const move_number = this.line.value.length + pliesAhead;
    return { move_number, uci, idempotency_key: randomId(), seq: this.mirror.game.value.seq };
  }

  private sendPremove(): void {
    const cancel = { move_number: this.line.value.length + 1, uci: null };
    this.write({ type: 'game.premove', game_id: this.mirror.id, ...(this.held.value ?? cancel) });
  }

  /** The server plays a legal premove itself, so from here on it is a pending move that was already sent. */
  private releasePremove(): void {
    const move = this.held.value;
    const confirmed = this.mirror.line.value;
    if (!move || move.move_number > confirmed.length) return;
    this.held.value = undefined;
    if (move.move_number === confirmed.length && after(tip(confirmed), move.uci)) this.setPending(move);
  }

  private refused(error: Received<'error'>): void {
    const { code, idempotency_key } = error;
    if (!idempotency_key) return;
    if (idempotency_key === this.held.value?.idempotency_key) this.held.value = undefined;
    if (idempotency_key !== this.pending.value?.idempotency_key || isTransient(code)) return;
    this.setPremove(undefined);
    this.setPending(undefined);
    if (code !== 'game_over') notify(t('online.not-played', { why: explain(error) }));
  }

  private dropIfSettled(): void {
    const { move_count, status } = this.mirror.game.value;
    const move = this.pending.value;
    if (status !== 'active') this.abandon();
    else if (move && move.move_number !== move_count + 1) this.setPending(undefined);
  }

  private setPending(move: OwnMove | undefined): void {
    if (move === this.pending.value) return;
    this.pending.value = move;
    save(`move.${this.mirror.id}`, move, 'tab');
    this.resendLater();
  }

  private resend(): void {
    const move = this.pending.value;
    if (move) this.write({ type: 'game.move', game_id: this.mirror.id, ...move });
    this.resendLater();
  }

  private resendLater(): void {
    clearTimeout(this.resendTimer);
    if (this.pending.value) this.resendTimer = setTimeout(() => this.resend(), RESEND_MS);
  }
}
