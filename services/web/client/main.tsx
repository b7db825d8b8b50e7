// Starts the client: first what runs on every screen, then the screens themselves.
import '@fontsource-variable/figtree/wght.css';
import '@lichess-org/chessground/assets/chessground.base.css';
import 'virtual:pieces.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/dialog.css';
import './styles/header.css';
import './styles/page.css';
import './styles/notices.css';
import './styles/board.css';
import './styles/table.css';
import './styles/player.css';
import './styles/panel.css';
import './styles/lobby.css';
import './styles/records.css';
import { render } from 'preact';
import { account } from './account/own.ts';
import { keepIdentity } from './api/identity.ts';
import { followLanguage } from './language/choice.ts';
import { followInbox } from './lobby/inbox.ts';
import { followSearch } from './lobby/queue.ts';
import { keepLinked } from './online/link.ts';
import { followMatches } from './online/matches.ts';
import { handInWhenConnected } from './puzzle/later.ts';
import { followRegions } from './region/start.ts';
import { App } from './shell/app.tsx';
import { guardDoubleClicks } from './shell/clicks.ts';
import { keepFocus } from './shell/focus.ts';
import { followLinks } from './shell/location.ts';
import { prepareOffline } from './shell/offline.ts';
import { settings } from './shell/settings.ts';
import { refreshSite, site } from './shell/site.ts';
import { allowSoundOnGesture } from './shell/sound.ts';

settings.subscribe(({ theme, board, pieces }) =>
  Object.assign(document.documentElement.dataset, { theme, board, pieces }),
);

const siteAnswer = refreshSite();
// A first visit must learn whether the site is closed to visitors before it asks for anything else.
await Promise.all([followLanguage(), site.peek().visibility ?? siteAnswer]);

// An embedded board is a guest on someone else's page: it plays as no one, and installs nothing.
if (location.pathname.startsWith('/embed/')) {
  // No other screen may be framed, so its links open a tab of their own.
  document.head.append(Object.assign(document.createElement('base'), { target: '_blank' }));
} else {
  guardDoubleClicks();
  followLinks();
  keepFocus();
  allowSoundOnGesture();
  prepareOffline();
  keepIdentity();
  account.follow();
  followMatches();
  followInbox();
  followSearch();
  keepLinked();
  followRegions();
  handInWhenConnected();
}

render(<App />, document.getElementById('app') as HTMLElement);
