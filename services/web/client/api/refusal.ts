// Why something was not done, in the player's words. The server's own `message` is for programmers, and shown only
// where nothing else can name the fault in a file.
import { isMessage, t } from '../language/translate.ts';
import type { Api } from './types.ts';

export class Refusal extends Error {
  /** `field` is the request's field at fault, so that a form can show the message there. */
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** An installed page may be older than the server's reasons. Then the code stands in. */
export function explain({ code, reason, args }: Api['ApiError']): string {
  const key = reason && (`error.reason.${reason}` as const);
  return key && isMessage(key) ? t(key, args as never) : t(`error.code.${code}`);
}

export class ApiError extends Refusal {
  readonly code: Api['Code'];
  readonly reason: Api['ErrorReason'] | undefined;

  constructor(
    readonly body: Api['ApiError'],
    message = explain(body),
  ) {
    super(message, body.field);
    this.cause = body.message;
    this.code = body.code;
    this.reason = body.reason;
  }
}

export const hasCode = (error: unknown, code: Api['Code']): boolean => error instanceof ApiError && error.code === code;

export const hasReason = (error: unknown, reason: Api['ErrorReason']): error is ApiError =>
  error instanceof ApiError && error.reason === reason;

/** Whether the same command should be sent again, under the same key. */
export const isTransient = (code: Api['Code']): boolean => code === 'unavailable' || code === 'rate_limited';

/** For `catch`: lays these reasons at a form's field, which the server cannot name. */
export const blame =
  (field: string, ...reasons: Api['ErrorReason'][]) =>
  (error: unknown): never => {
    const isAtFault = error instanceof ApiError && reasons.some((reason) => reason === error.reason);
    throw isAtFault ? new Refusal(error.message, field) : error;
  };
