// What `/account` shows: the ways into one's account, its devices, privacy, API tokens and data.
import { Download, FileJson, KeyRound, Link2, type LucideIcon, Mail, ShieldCheck, UserRoundX } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path, request, requestPatiently } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useFresh } from '../online/copy.ts';
import { notifyFailure } from '../shell/notices.ts';
import { PageLinks } from '../shell/page-links.tsx';
import { site } from '../shell/site.ts';
import { Button, Switch } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Card, Page, Waiting } from '../ui/page.tsx';
import { saveAsFile } from '../ui/share.tsx';
import { ChangeAddress, ChangePassword, CloseAccount, LinkProvider, RemoveAddress } from './changes.tsx';
import { account } from './own.ts';
import { Privacy } from './privacy.tsx';
import { AddSecondFactor, RemoveSecondFactor } from './second-factor.tsx';
import { Sessions } from './sessions.tsx';
import { Tokens } from './tokens.tsx';

type Change = 'password' | 'add-factor' | 'remove-factor' | 'address' | 'remove-address' | 'link' | 'close';

interface SettingProps {
  icon: LucideIcon;
  title: string;
  note: string;
  children: ComponentChildren;
}

const Setting = ({ icon: Icon, title, note, children }: SettingProps): VNode => (
  <li class="entry setting">
    <Icon size={22} />
    <div>
      <b>{title}</b> <small>{note}</small>
    </div>
    {children}
  </li>
);

function Export({ name }: { name: string }): VNode {
  const { busy, run } = useAttempt();
  const download = async (): Promise<void> =>
    saveAsFile(`${name}.json`, JSON.stringify(await requestPatiently('GET', '/me/export'), null, 2));
  return (
    <Button
      label={t('account.download')}
      icon={Download}
      disabled={busy}
      onClick={() => run(() => download().catch(notifyFailure))}
    />
  );
}

function Account({ own }: { own: Api['Me'] }): VNode {
  const [change, setChange] = useState<Change | undefined>(undefined);
  const [changes, setChanges] = useState(0);
  const { provider, mail } = site.value;
  const { player, address } = own;
  const opens = (which: Change, label: string, look?: 'quiet' | 'primary'): VNode => (
    <Button label={label} look={look} onClick={() => setChange(which)} />
  );
  const onClose = (): void => {
    setChange(undefined);
    setChanges(changes + 1);
    void account.refresh();
  };
  const wish = (notify: boolean): void =>
    void request('PUT', '/me/address/notify', { notify })
      .catch(notifyFailure)
      .then(() => account.refresh());
  const passwordVerb = own.has_password ? t('player.change-password') : t('account.set-password');
  return (
    <Page
      title={t('player.your-account')}
      aside={<Button label={t('account.profile')} look="quiet" href={path`/player/${player.name}`} />}
    >
      <Card title={t('account.signing-in')}>
        <ul class="entries">
          <Setting
            icon={KeyRound}
            title={t('player.password')}
            note={own.has_password ? t('account.has-password', player) : t('account.no-password')}
          >
            {opens('password', passwordVerb)}
          </Setting>
          <Setting
            icon={ShieldCheck}
            title={t('account.second-factor')}
            note={own.has_second_factor ? t('account.factor-on') : t('account.factor-off')}
          >
            {own.has_second_factor
              ? opens('remove-factor', t('account.switch-off'))
              : opens('add-factor', t('account.set-up'), own.needs_second_factor ? 'primary' : undefined)}
          </Setting>
          {provider && (
            <Setting icon={Link2} title={provider} note={t('account.link-note', { provider })}>
              {own.has_provider ? (
                <span class="badge live">{t('account.linked')}</span>
              ) : (
                opens('link', t('account.link'))
              )}
            </Setting>
          )}
          {mail && (
            <Setting icon={Mail} title={t('account.address')} note={address?.address ?? t('account.address-note')}>
              {address && opens('remove-address', t('account.remove'), 'quiet')}
              {opens('address', address ? t('account.change-address') : t('account.add-address'))}
            </Setting>
          )}
        </ul>
        {mail && address && <Switch label={t('account.notify')} value={address.notify} onChange={wish} />}
      </Card>
      <Sessions changes={changes} />
      <Privacy />
      <Tokens changes={changes} />
      <Card title={t('account.your-data')}>
        <ul class="entries">
          <Setting icon={FileJson} title={t('account.export')} note={t('account.export-note')}>
            <Export name={player.name} />
          </Setting>
          <Setting icon={UserRoundX} title={t('account.closing')} note={t('account.close-note')}>
            {opens('close', t('account.close'))}
          </Setting>
        </ul>
      </Card>
      <PageLinks />
      {change === 'password' && <ChangePassword title={passwordVerb} onClose={onClose} />}
      {change === 'add-factor' && <AddSecondFactor onClose={onClose} />}
      {change === 'remove-factor' && <RemoveSecondFactor onClose={onClose} />}
      {change === 'address' && <ChangeAddress onClose={onClose} />}
      {change === 'remove-address' && <RemoveAddress onClose={onClose} />}
      {change === 'link' && provider && <LinkProvider provider={provider} onClose={onClose} />}
      {change === 'close' && <CloseAccount onClose={onClose} />}
    </Page>
  );
}

export function AccountPage(): VNode {
  useFresh(account, false);
  const own = account.latest.value;
  return <div class="own-account">{own ? <Account own={own} /> : <Waiting />}</div>;
}
