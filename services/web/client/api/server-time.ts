// Relates the server's time to `performance.now()`, from pings. The device's own date plays no part.

export class ServerTime {
  private best: { offsetMs: number; roundTripMs: number } | undefined;

  /** A pong was stamped `serverNowMs` somewhere between `sentAt` and `receivedAt`. */
  sample(sentAt: number, receivedAt: number, serverNowMs: number): void {
    const roundTripMs = receivedAt - sentAt;
    const offsetMs = serverNowMs - (sentAt + receivedAt) / 2;
    const { best } = this;
    // The quickest round trip leaves the least doubt. But if the two cannot both be true, the device has slept
    // or drifted, and the newer one stands.
    const contradicts = best && Math.abs(offsetMs - best.offsetMs) > (roundTripMs + best.roundTripMs) / 2 + 1;
    if (!best || roundTripMs <= best.roundTripMs || contradicts) this.best = { offsetMs, roundTripMs };
  }

  /** When the server stamped a message that arrived at `receivedAt`, however long it was held up on its way. */
  stampedAt(serverNowMs: number, receivedAt: number): number {
    return Math.min(receivedAt, this.best ? serverNowMs - this.best.offsetMs : receivedAt);
  }

  /** When a message that arrived at `receivedAt` was sent, if nothing held it up. */
  sentAt(receivedAt: number): number {
    return receivedAt - (this.best?.roundTripMs ?? 0) / 2;
  }
}
