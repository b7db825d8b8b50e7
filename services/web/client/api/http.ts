// Requests to the server. Every failure becomes an ApiError whose message a player can read.
import { adopt, askToSignIn, deviceId, forget, token } from './identity.ts';
import type { Api } from './types.ts';

const TIMEOUT_MS = 10_000;

export class ApiError extends Error {
  constructor(
    readonly code: Api['Code'],
    message: string,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, code: Api['Code']): boolean => error instanceof ApiError && error.code === code;

/** Whether the same command should be sent again, under the same key. */
export const isTransient = (code: Api['Code']): boolean => code === 'unavailable' || code === 'rate_limited';

/** A path in which each `${value}` is escaped. */
export const path = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

export async function request<T = void>(method: string, route: string, body?: object): Promise<T> {
  // A wrong password is `unauthorized` too, and must not cost the guest's token.
  const bearer = route === '/auth/login' ? undefined : token.peek();
  let reply: [ok: boolean, body: unknown];
  try {
    const response = await fetch(`/api${route}`, {
      method,
      headers: {
        'x-device-id': deviceId,
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = [response.ok, response.status === 204 ? undefined : await response.json()];
  } catch {
    throw new ApiError('unavailable', navigator.onLine ? 'The server is not answering.' : 'You are offline.');
  }
  if (reply[0]) return reply[1] as T;
  const { code, message } = (reply[1] as Api['ErrorBody']).error;
  if (code === 'unauthorized') forget(bearer);
  throw new ApiError(code, asSentence(message));
}

export const get = <T>(route: string): Promise<T> => request<T>('GET', route);

export const asSentence = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? '' : '.'}`;

async function becomeGuest(): Promise<void> {
  try {
    adopt(await request<Api['SignedIn']>('POST', '/auth/guest'));
  } catch (error) {
    if (hasCode(error, 'forbidden')) askToSignIn('Only members can play here.');
    throw error;
  }
}

/** For what needs a player. A visitor becomes a guest, and so does someone whose token the server has forgotten. */
export async function requestAsPlayer<T>(route: string, body?: object): Promise<T> {
  if (token.peek()) {
    try {
      return await request<T>('POST', route, body);
    } catch (error) {
      if (!hasCode(error, 'unauthorized')) throw error;
    }
  }
  if (!token.peek()) await becomeGuest();
  return request<T>('POST', route, body);
}
