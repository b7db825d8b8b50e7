// The player's own account as the server has it: their roles, warnings and ways to sign in.
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { Copy } from '../online/copy.ts';

/** Reading it is also what keeps the session from expiring. */
export const ACCOUNT_REFRESH_MS = 120_000;

export const account = new Copy<Api['Me'] | undefined>(undefined, () => get('/me'));

export const hasRole = (role: Api['StaffRole']): boolean =>
  !!account.latest.value?.roles.some((held) => held === role || held === 'admin');
