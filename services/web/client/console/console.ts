// The console and the first start. The service worker leaves out the files of this name: see `vite.config.ts`.
import '../styles/account.css';
import '../styles/profile.css';
import '../styles/console.css';
import '../styles/members.css';
import '../styles/moderation.css';
import '../styles/setup.css';
import '../styles/cards.css';

export { ConsolePage } from './page.tsx';
export { SetupPage } from './setup.tsx';
