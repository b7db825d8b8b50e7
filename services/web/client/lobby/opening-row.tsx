// A pool that others wait in, or a public challenge, as a row with the button that takes it up.
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { askToSignIn } from '../api/identity.ts';
import { t } from '../language/translate.ts';
import { openGame } from '../online/matches.ts';
import { terms } from '../online/sides.tsx';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Challenger, listedTerms } from './challenge-text.tsx';
import { accept } from './inbox.ts';
import { isPool, type Opening, obstacle, type Viewer } from './open.ts';
import { searchInstead } from './queue.ts';

export function OpeningRow({ opening, viewer }: { opening: Opening; viewer: Viewer }): VNode {
  const attempt = useAttempt();
  const id = useId();
  const barred = obstacle(opening, viewer);
  const take = async (): Promise<void> => {
    if (barred) askToSignIn('rated');
    else if (isPool(opening)) await searchInstead(opening);
    else await accept(opening).then((game) => openGame(game.game_id), notifyFailure);
  };
  const verb = isPool(opening) ? t('lobby.join') : t('ui.accept');
  // A position is worth a look first.
  const href = !barred && !isPool(opening) && opening.fen ? `/game/${opening.challenge_id}` : undefined;
  return (
    <li class="entry">
      <div id={id}>
        {isPool(opening) ? <b>{terms(opening)}</b> : <Challenger of={opening} />}
        <small>{isPool(opening) ? t('lobby.pool-waiting', { count: opening.waiting }) : listedTerms(opening)}</small>
      </div>
      {barred === 'rating' ? (
        <span class="badge">{t('lobby.out-of-range')}</span>
      ) : (
        <Button
          label={barred ? t('shell.sign-in') : href ? t('lobby.open') : verb}
          look={barred ? 'quiet' : undefined}
          describedBy={id}
          disabled={attempt.busy}
          href={href}
          onClick={() => attempt.run(take)}
        />
      )}
    </li>
  );
}
