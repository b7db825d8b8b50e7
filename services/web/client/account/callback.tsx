// Where the provider sends the browser back to.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { hasReason, Refusal } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { navigate, takeQuery } from '../shell/location.ts';
import { messageOf, notify } from '../shell/notices.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Waiting } from '../ui/page.tsx';
import { CodeForm } from './code-form.tsx';
import { Door } from './door.tsx';
import { takeDeparture } from './provider.ts';
import { signInBy } from './session.ts';

export function CallbackPage(): VNode {
  const [{ query, departure }] = useState(() => ({ query: takeQuery(), departure: takeDeparture() }));
  const finish = async (route: string, proof: object): Promise<void> => {
    await signInBy(route, proof);
    navigate(departure?.from ?? '/', 'replace');
    if (departure && departure.purpose !== 'sign-in') notify(t(`account.returned-${departure.purpose}`));
  };
  const { error } = useLoaded('return', async () => {
    // Anyone can write a link with an error in it, so its words are shown only on a return that was awaited.
    if (!departure) throw new Refusal(t('account.stray-return'));
    const said = query.has('error') && (query.get('error_description') ?? query.get('error'));
    if (said) throw new Refusal(t('account.provider-said', { said: said.slice(0, 300) }));
    const proof = { code: query.get('code') ?? '', state: query.get('state') ?? '', binding: departure.binding };
    await finish('/auth/oidc/finish', proof);
  });
  if (!error) return <Waiting />;
  const href = !departure || departure.purpose === 'sign-in' ? '/sign-in' : departure.from;
  const back = <Button label={t('account.back')} href={href} />;
  return (
    <Door>
      {hasReason(error, 'code_needed') ? (
        <CodeForm send={(code) => finish('/auth/oidc/code', { ticket: error.body.args?.ticket, code })}>
          {back}
        </CodeForm>
      ) : (
        <>
          <Problem text={messageOf(error)} />
          {back}
        </>
      )}
    </Door>
  );
}
