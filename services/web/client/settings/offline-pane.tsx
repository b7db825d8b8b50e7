// Shows what works without a connection, and how to install the app.

import { CircleCheck, CircleDashed, Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { t } from '../language/translate.ts';
import {
  canWorkOffline,
  downloadAgain,
  installPrompt,
  isOnline,
  isUpdateWaiting,
  type Readiness,
  readiness,
} from '../shell/offline.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await } from '../ui/page.tsx';

const RECHECK_MS = 1000;

const Part = ({ name, state }: { name: string; state: Readiness }): VNode => (
  <li class="entry">
    {state === 'ready' ? <CircleCheck class="gain" /> : <CircleDashed class="soft" />}
    <div>
      <b>{name}</b> <small>{t(`offline.state.${state}`)}</small>
    </div>
  </li>
);

export function OfflinePane(): VNode {
  const parts = useLoaded('parts', async () => canWorkOffline && readiness(), RECHECK_MS);
  const attempt = useAttempt();
  if (!canWorkOffline) return <p class="soft">{t('offline.needs-https')}</p>;
  const prompt = installPrompt.value;
  return (
    <div class="stack">
      <Await loaded={parts}>
        {(state) =>
          state && (
            <>
              <ul class="entries">
                <Part name={t('offline.boards')} state={state.boards} />
                <Part name={t('offline.engine')} state={state.engine} />
              </ul>
              {(state.boards !== 'ready' || state.engine !== 'ready') && (
                <Button
                  label={t('offline.download')}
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
      <p class="soft">{t('offline.online-only')}</p>
      {isUpdateWaiting.value && <p>{t('offline.update')}</p>}
      {prompt ? (
        <Button label={t('offline.install')} look="primary" onClick={() => prompt.prompt()} />
      ) : (
        <p class="soft">{t('offline.install-how')}</p>
      )}
    </div>
  );
}
