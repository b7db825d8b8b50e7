// The server's game as its messages tell it, for players and spectators alike. It holds nothing unconfirmed.
import { batch, computed, type Signal, signal } from '@preact/signals';
import { COLORS } from 'chessops/types';
import { opposite } from 'chessops/util';
import type { Api, Game, Received, ServerMessage, Timing } from '../api/types.ts';
import type { Clock } from '../chess/clock.ts';
import { after, type Line, replay, startAt, tip } from '../chess/line.ts';
import { resultOf } from '../chess/result.ts';
import { variantRules } from '../chess/variant-rules.ts';

/** A variant's game needs the kit first: see `hasRules`. */
function lineOf({ variant, initial_fen, moves }: Game): Line {
  return replay(variantRules.peek()?.startOf(variant, initial_fen) ?? startAt(initial_fen), moves);
}

export class Mirror {
  readonly id: string;
  readonly control: Timing | null;
  readonly game: Signal<Game>;
  readonly line: Signal<Line>;
  readonly clock = signal<Clock | undefined>(undefined);
  readonly result = computed(() => resultOf(this.game.value));
  /** The latest time given back, until the move after next. */
  readonly credit = signal<{ color: Api['Color']; ms: number; atMove: number } | undefined>(undefined);

  /** `localTime` says at which `performance.now()` a clock with that server stamp was true. */
  constructor(
    game: Game,
    private readonly localTime: (serverNowMs: number) => number,
  ) {
    this.id = game.game_id;
    this.control = game.time_control;
    this.game = signal(game);
    this.line = signal(lineOf(game));
    this.setClock(game);
  }

  /** Returns false if a move is missing, so that the caller must ask for the state. */
  receive(message: ServerMessage): boolean {
    return batch(() => {
      if (message.type === 'game.move') return this.move(message);
      this.apply(message);
      return true;
    });
  }

  /** Takes what `source` knows of the ratings after the game. */
  settle(source: Game): void {
    for (const color of COLORS) {
      const side = this.game.value[color];
      const { rating_change = side.rating_change, rating_after = side.rating_after } = source[color];
      this.change({ [color]: { ...side, rating_change, rating_after } });
    }
  }

  private apply(message: ServerMessage): void {
    const game = this.game.value;
    switch (message.type) {
      case 'game.state':
        this.game.value = { viewers: game.viewers, ...message.game };
        // A game's owner does not hear of its settlement.
        this.settle(game);
        if (message.game.moves.join() !== game.moves.join())
          this.line.value = replay(this.line.value[0], message.game.moves);
        this.setClock(message.game);
        this.noteMissedCredit(game, message.game);
        break;
      case 'game.credit': {
        const side = game[message.color];
        this.change({ [message.color]: { ...side, credited_ms: side.credited_ms + message.credit_ms } });
        this.credit.value = { color: message.color, ms: message.credit_ms, atMove: game.move_count };
        this.setClock(message);
        break;
      }
      case 'game.clock_sync':
        this.setClock(message);
        break;
      case 'game.draw':
        this.change({ draw_offer: message.draw_offer });
        break;
      case 'game.ended':
        this.change({
          seq: message.seq,
          status: message.status,
          reason: message.reason,
          draw_offer: null,
          takeback_offer: null,
        });
        this.setClock({ clock: message.clock, server_now_ms: game.server_now_ms });
        break;
      case 'game.rated':
        this.change({
          white: { ...game.white, rating_change: message.white },
          black: { ...game.black, rating_change: message.black },
        });
        break;
      case 'game.viewers':
        this.change({ viewers: message.viewers });
        break;
    }
  }

  private move(event: Received<'game.move'>): boolean {
    const game = this.game.value;
    // The first reply to a resent move is old news, and must not step the board back.
    if (event.seq <= game.seq) return true;
    const next = event.move_number === game.move_count + 1 && after(tip(this.line.value), event.uci);
    if (!next) return false;
    const { seq, fen, turn, status, reason } = event;
    const moves = [...game.moves, event.uci];
    // A move answers the other side's draw offer, but leaves the mover's own standing.
    const draw_offer = game.draw_offer === turn ? null : game.draw_offer;
    this.change({ seq, fen, turn, status, reason, moves, move_count: moves.length, draw_offer, takeback_offer: null });
    if (moves.length === 2) this.change({ both_have_moved: true });
    this.line.value = [...this.line.value, next];
    this.setClock(event);
    if (moves.length > (this.credit.value?.atMove ?? 0) + 1) this.credit.value = undefined;
    return true;
  }

  /** An outage is usually credited while the page is still cut off, so it shows only in the totals. */
  private noteMissedCredit(before: Game, now: Game): void {
    // A move that waited out the outage may have passed the turn on by now.
    for (const color of [opposite(now.turn), now.turn]) {
      const ms = now[color].credited_ms - before[color].credited_ms;
      if (ms > 0) this.credit.value = { color, ms, atMove: now.move_count };
    }
  }

  private change(fields: Partial<Game>): void {
    this.game.value = { ...this.game.value, ...fields };
  }

  private setClock({ clock, server_now_ms }: { clock: Api['Clock'] | null; server_now_ms: number }): void {
    if (!clock) return;
    const at = this.localTime(server_now_ms);
    const running = clock.running ?? undefined;
    this.clock.value = { white: clock.white_ms, black: clock.black_ms, running, firstMoveMs: clock.first_move_ms, at };
  }
}
