// The devices that are signed in to one's account.
import { Monitor, Smartphone } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { get, path, request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { dateText, momentText, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { Await, Card } from '../ui/page.tsx';
import { deviceOf } from './agent.ts';

function Session({ session, onChange }: { session: Api['SignedInDevice']; onChange: () => void }): VNode {
  const id = useId();
  const { browser, system, isMobile } = deviceOf(session.agent ?? '');
  const Icon = isMobile ? Smartphone : Monitor;
  const program = browser ?? session.agent?.slice(0, 40) ?? t('account.unknown-device');
  const signOut = (): void => void request('DELETE', path`/me/sessions/${session.id}`).then(onChange, notifyFailure);
  return (
    <li class="entry setting">
      <Icon size={22} />
      <div id={id}>
        <b>{browser && system ? t('account.device', { browser, system }) : program}</b>
        <small>
          {t('account.seen', { seen: momentText(session.seen_at_ms), since: dateText(session.created_at_ms) })}
        </small>
      </div>
      {session.current ? (
        <span class="badge live">{t('account.this-device')}</span>
      ) : (
        <Button label={t('player.sign-out')} describedBy={id} onClick={signOut} />
      )}
    </li>
  );
}

/** `changes` counts what may have signed the others out. */
export function Sessions({ changes }: { changes: number }): VNode {
  const list = useCurrent(String(changes), () => get<Api['SessionList']>('/me/sessions'));
  return (
    <Card title={t('account.devices')}>
      <Await loaded={list}>
        {({ sessions }) => (
          <ul class="entries">
            {sessions.map((session) => (
              <Session key={session.id} session={session} onChange={list.reload} />
            ))}
          </ul>
        )}
      </Await>
    </Card>
  );
}
