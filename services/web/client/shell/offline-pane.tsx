// Shows what works without a connection, and how to install the app.
import { CircleCheck, CircleDashed, Download, WifiOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button, Problem } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await } from '../ui/page.tsx';
import {
  canWorkOffline,
  downloadAgain,
  installPrompt,
  isOnline,
  isUpdateWaiting,
  type Readiness,
  readiness,
} from './offline.ts';

const RECHECK_MS = 1000;
const WORDS: Record<Readiness, string> = {
  ready: 'Ready offline',
  missing: 'Not downloaded yet',
  evicted: 'The browser removed it to free space',
};

export function OfflineNote(): VNode | null {
  if (isOnline.value) return null;
  return (
    <p class="card row" role="status">
      <WifiOff size={18} /> You are offline. Online play and chat need a connection; the other boards do not.
    </p>
  );
}

const Part = ({ name, state }: { name: string; state: Readiness }): VNode => (
  <li class="entry">
    {state === 'ready' ? <CircleCheck class="gain" /> : <CircleDashed class="soft" />}
    <div>
      <b>{name}</b> <small>{WORDS[state]}</small>
    </div>
  </li>
);

export function OfflinePane(): VNode {
  const parts = useLoaded('parts', async () => canWorkOffline && readiness(), RECHECK_MS);
  const attempt = useAttempt();
  if (!canWorkOffline)
    return <p class="soft">Installing and offline use need HTTPS. Everything else works here as it is.</p>;
  const prompt = installPrompt.value;
  return (
    <div class="stack">
      <Await loaded={parts}>
        {(state) =>
          state && (
            <>
              <ul class="entries">
                <Part name="Same-device games and the analysis board" state={state.boards} />
                <Part name="The computer, hints and review" state={state.engine} />
              </ul>
              {(state.boards !== 'ready' || state.engine !== 'ready') && (
                <Button
                  label="Download now"
                  icon={Download}
                  disabled={attempt.busy || !isOnline.value}
                  onClick={() => attempt.run(downloadAgain)}
                />
              )}
            </>
          )
        }
      </Await>
      <Problem text={attempt.problem} />
      <p class="soft">Online play and chat always need a connection.</p>
      {isUpdateWaiting.value && <p>An update is ready. It starts once you have closed all of flagfall’s windows.</p>}
      {prompt ? (
        <Button label="Install the app" look="primary" onClick={() => prompt.prompt()} />
      ) : (
        <p class="soft">
          To install the app, use your browser’s menu. On an iPhone or iPad: Share, then Add to Home Screen.
        </p>
      )}
    </div>
  );
}
