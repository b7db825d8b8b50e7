// What the organiser has set for this site. The last answer is kept, so that its name shows at once, and offline.
import { computed } from '@preact/signals';
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { remembered } from './storage.ts';

/** `visibility` is missing until the site has answered. */
type Site = Omit<Api['Site'], 'server_now_ms' | 'visibility'> & Partial<Api['Site']>;

const [site, changeSite] = remembered<Site>('site', {
  name: 'flagfall',
  region: '',
  sign_up: true,
  guests: true,
  chat: true,
  mail: false,
  pages: [],
  tournaments_by_organisers: false,
});

export { site };

export const isMembersOnly = computed(() => site.value.visibility === 'members');

/** Without an answer the last one stands. The server enforces these settings either way. */
export const refreshSite = (): Promise<void> =>
  get<Api['Site']>('/site').then(
    // What an answer leaves out must not stay on from the last one.
    (answer) => changeSite({ regions: undefined, phrases: undefined, provider: undefined, ...answer }),
    () => undefined,
  );
