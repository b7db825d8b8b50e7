// Requests to the server. Every failure becomes an ApiError whose message a player can read.
import { signal } from '@preact/signals';
import { t } from '../language/translate.ts';
import { adopt, askToSignIn, deviceId, hasAccount, revoked, token } from './identity.ts';
import { ApiError, hasCode } from './refusal.ts';
import type { Api } from './types.ts';

const TIMEOUT_MS = 10_000;
/** For a large file, or a list whose every row gets a password. */
const PATIENT_MS = 15 * 60_000;

/** Whether the latest request got an answer. */
export const isAnswering = signal(true);

/** A path in which each `${value}` is escaped. */
export const path = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

function bodyOf(response: Response): Promise<unknown> | undefined {
  if (response.status === 204) return undefined;
  const type = response.headers.get('content-type') ?? '';
  if (type.includes('pgn')) return response.text();
  // As text, a CSV file would lose the byte order mark that spreadsheets need.
  return /^text\/(csv|plain)|zstd/.test(type) ? response.blob() : response.json();
}

/** `bearer` is by default the player's token, and null for none. */
export async function request<T = void>(
  method: string,
  route: string,
  body?: object,
  bearer: string | null | undefined = token.peek(),
  timeoutMs = TIMEOUT_MS,
): Promise<T> {
  let reply: [ok: boolean, body: unknown];
  try {
    const response = await fetch(`/api${route}`, {
      method,
      headers: {
        'x-device-id': deviceId,
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...(body && { 'content-type': body instanceof Blob ? 'text/plain' : 'application/json' }),
      },
      body: body instanceof Blob ? body : body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    });
    const answer = await bodyOf(response);
    // A proxy that cannot reach the server answers in a format of its own.
    if (!response.ok && !(answer as Partial<Api['ErrorBody']>).error?.code) throw new Error(`HTTP ${response.status}`);
    reply = [response.ok, answer];
  } catch (cause) {
    isAnswering.value = false;
    const words = navigator.onLine ? t('shell.no-answer') : t('shell.offline');
    throw new ApiError({ code: 'unavailable', message: String(cause) }, words);
  }
  isAnswering.value = true;
  if (reply[0]) return reply[1] as T;
  const { error } = reply[1] as Api['ErrorBody'];
  if (error.code === 'unauthorized' && bearer) revoked(bearer);
  throw new ApiError(error);
}

export const get = <T>(route: string): Promise<T> => request<T>('GET', route);

export const requestPatiently = <T>(method: string, route: string, body?: object): Promise<T> =>
  request<T>(method, route, body, undefined, PATIENT_MS);

async function becomeGuest(): Promise<void> {
  try {
    adopt(await request<Api['SignedIn']>('POST', '/auth/guest'));
  } catch (error) {
    if (hasCode(error, 'forbidden')) askToSignIn('members');
    throw error;
  }
}

/** For what needs a player. A visitor becomes a guest, and so does a guest whom the server has forgotten. */
export async function requestAsPlayer<T>(route: string, body?: object): Promise<T> {
  if (token.peek()) {
    const isMember = hasAccount.peek();
    try {
      return await request<T>('POST', route, body);
    } catch (error) {
      if (isMember || !hasCode(error, 'unauthorized')) throw error;
    }
  }
  if (!token.peek()) await becomeGuest();
  return request<T>('POST', route, body);
}
