// What the organiser has set for this site. The last answer is kept, so that its name shows at once, and offline.
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { remembered } from './storage.ts';

const [site, changeSite] = remembered<Omit<Api['Site'], 'server_now_ms'>>('site', {
  name: 'flagfall',
  region: '',
  sign_up: true,
  guests: true,
  chat: true,
});

export { site };

/** Without an answer the last one stands. The server enforces these settings either way. */
export const refreshSite = (): Promise<void> =>
  get<Api['Site']>('/site').then(
    // An answer without regions must also end those of the last one.
    (answer) => changeSite({ regions: undefined, ...answer }),
    () => undefined,
  );
