// All that the first page knows of signing in and of warnings: when to fetch their dialogs.
import type { VNode } from 'preact';
import { signInReason } from '../api/identity.ts';
import { isTimed } from '../chess/clock.ts';
import { useFresh } from '../online/copy.ts';
import { isPlaying } from '../online/link.ts';
import { runningGames } from '../online/matches.ts';
import { later } from '../ui/later.tsx';
import { ACCOUNT_REFRESH_MS, account } from './own.ts';

const AccountPart = later(() => import('./parts.ts'));

function giveUp(): void {
  signInReason.value = undefined;
}

export function AccountDialogs(): VNode | null {
  useFresh(account, ACCOUNT_REFRESH_MS);
  const isBusy = isPlaying.value || runningGames.value.some((game) => isTimed(game.time_control));
  const warnings = isBusy ? [] : (account.latest.value?.warnings ?? []);
  if (!signInReason.value && warnings.length === 0) return null;
  return (
    <AccountPart onFailure={giveUp}>
      {({ SignInDialog, WarningDialog }) =>
        signInReason.value ? <SignInDialog /> : <WarningDialog warnings={warnings} />
      }
    </AccountPart>
  );
}
