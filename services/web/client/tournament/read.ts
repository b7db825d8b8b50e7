// Reads a tournament and its rounds for as long as a screen shows them, and sends what changes them.
import { useState } from 'preact/hooks';
import { path, request } from '../api/http.ts';
import { myId } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { useCurrent } from '../online/current.ts';
import { notifyFailure } from '../shell/notices.ts';
import { isMembersOnly } from '../shell/site.ts';
import { type Loaded, useAttempt } from '../ui/lifetime.ts';

export type Tournament = Api['Tournament'];
export type Row = Api['TournamentRow'];
export type Pairing = Api['TournamentBoard'];
export type Outcome = NonNullable<Pairing['result']>;

/** `readAt` is the `performance.now()` at which `server_now_ms` was true. */
export type Reading = Tournament & { readAt: number };

/** What the parts of a tournament's page are given. */
export interface Shown {
  tournament: Reading;
  /** Reads it again, after a change. */
  onChange: () => void;
}

export const REFRESH_MS = 2500;
const PAGE_ROWS = 100;
/** The most that the server gives at once. */
const ARBITER_ROWS = 1000;

export const pageOf = ({ tournament_id }: Tournament): string => path`/tournament/${tournament_id}`;
export const routeOf = ({ tournament_id }: Tournament): string => path`/tournaments/${tournament_id}`;

export const isOver = ({ status }: Tournament): boolean => status === 'finished' || status === 'cancelled';

/** A `bearer` of null reads as the public does, behind the delay. A members-only site wants the token even so. */
function read<T>(route: string, query: Record<string, string>, bearer?: null): Promise<T> {
  const asMember = bearer === null && isMembersOnly.peek();
  const search = new URLSearchParams({ ...query, ...(asMember && { public: 'true' }) });
  return request<T>('GET', search.size ? `${route}?${search}` : route, undefined, asMember ? undefined : bearer);
}

export async function readTournament(id: string, limit: number, cursor?: string, bearer?: null): Promise<Reading> {
  const query = { limit: String(limit), ...(cursor && { cursor }) };
  const tournament = await read<Tournament>(path`/tournaments/${id}`, query, bearer);
  return { ...tournament, readAt: performance.now() };
}

export interface Paging {
  previous?: () => void;
  next?: () => void;
}

export function useTournament(id: string): [Loaded<Reading>, Paging] {
  const [cursors, setCursors] = useState<string[]>([]);
  const readPage = async (): Promise<Reading> => {
    const page = await readTournament(id, PAGE_ROWS, cursors.at(-1));
    // The arbiter prints the whole field, and picks players from it.
    const wantsAll = page.is_arbiter && page.next_cursor && page.system !== 'arena';
    return wantsAll ? readTournament(id, ARBITER_ROWS, cursors.at(-1)) : page;
  };
  const loaded = useCurrent(`${id} ${myId.value}`, readPage, REFRESH_MS);
  const turnTo = (next: string[]) => (): void => {
    setCursors(next);
    loaded.reload();
  };
  const onward = loaded.value?.next_cursor;
  return [
    loaded,
    {
      previous: cursors.length ? turnTo(cursors.slice(0, -1)) : undefined,
      next: onward && onward !== cursors.at(-1) ? turnTo([...cursors, onward]) : undefined,
    },
  ];
}

export function useRound(tournament: Tournament, round: number, bearer?: null): Loaded<Api['TournamentRound']> {
  const route = `${routeOf(tournament)}/rounds/${round}`;
  // Only a correction changes an earlier round, and an arena's one round grows to thousands of boards.
  const refreshMs = round === tournament.round && tournament.system !== 'arena' ? REFRESH_MS : 4 * REFRESH_MS;
  return useCurrent(route, () => read(route, {}, bearer), refreshMs);
}

/** For a button outside a form: a refusal becomes a notice, and the screen is read again either way. */
export function useAction(onChange: () => void): { busy: boolean; act(action: () => Promise<unknown>): void } {
  const { busy, run } = useAttempt();
  return { busy, act: (action) => run(() => action().catch(notifyFailure).finally(onChange)) };
}
