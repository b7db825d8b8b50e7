// Leaves for the OpenID provider, and remembers in this tab what the way back needs.
import { request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { load, save } from '../shell/storage.ts';

export interface Departure {
  binding: string;
  /** The screen that was left. */
  from: string;
  purpose: 'sign-in' | 'link' | 'prove';
}

export function leaveFor({ url, binding }: Api['ProviderVisit'], purpose: Departure['purpose']): void {
  const from = location.pathname.startsWith('/sign-in') ? '/' : location.pathname + location.search;
  save('provider', { binding, from, purpose } satisfies Departure, 'tab');
  location.assign(url);
}

/** `fresh` has the provider ask who this is, even if it knows. */
export async function visitProvider(purpose: Departure['purpose'], fresh: boolean): Promise<void> {
  leaveFor(await request<Api['ProviderVisit']>('POST', '/auth/oidc/start', { fresh }, null), purpose);
}

/** A departure serves one return. */
export function takeDeparture(): Departure | undefined {
  const departure = load<Departure>('provider', 'tab');
  save('provider', undefined, 'tab');
  return departure;
}
