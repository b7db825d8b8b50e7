// Sign-in cards. The server shows a password once, so they are held in memory alone, until they are put away.
import { signal } from '@preact/signals';
import { IdCard, Printer } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { path, requestPatiently } from '../api/http.ts';
import { myId } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useGroups } from '../player/groups.tsx';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { site } from '../shell/site.ts';
import { Button } from '../ui/controls.tsx';
import { CarefulButton, type Closable, DialogButton, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Page } from '../ui/page.tsx';
import { QrCode } from '../ui/share.tsx';

type Card = Api['PasswordReset'];

const cards = signal<Card[]>([]);

function putAway(): void {
  cards.value = [];
}

myId.subscribe(putAway);

/** Of those who have a new password. Returns whether there are any. */
export function showCards(members: { name: string; password?: string | null }[]): boolean {
  const made = members.flatMap(({ name, password }) => (password ? { name, password } : []));
  if (made.length === 0) return false;
  cards.value = made;
  navigate('/console/cards');
  return true;
}

export function NewCards({ of, count, onClose }: Closable & { of: Api['CardRequest']; count: number }): VNode {
  const make = async (): Promise<void> => {
    if (!showCards((await requestPatiently<Api['Cards']>('POST', '/console/cards', of)).cards))
      notify(t('members.no-cards'));
    onClose();
  };
  return (
    <FormDialog
      title={t('members.ask-cards', { count })}
      note={t('members.cards-warning')}
      answer={t('members.make-cards')}
      look="danger"
      attempt={useAttempt()}
      onSubmit={make}
      onClose={onClose}
    />
  );
}

/** A card bears the address that the console was opened at. */
export const LocalAddressWarning = (): VNode | null =>
  /^(localhost|127\.|\[::1\])/.test(location.host) ? <p class="problem">{t('members.local-address')}</p> : null;

const SignInCard = ({ name, password }: Card): VNode => (
  <li>
    <div>
      <b dir="auto">{site.value.name}</b>
      <dl>
        <dt>{t('members.card-address')}</dt>
        <dd>
          <bdi>{location.protocol === 'https:' ? location.host : location.origin}</bdi>
        </dd>
        <dt>{t('player.name')}</dt>
        <dd>
          <bdi>{name}</bdi>
        </dd>
        <dt>{t('player.password')}</dt>
        <dd>
          <code dir="ltr">{password}</code>
        </dd>
      </dl>
    </div>
    <QrCode text={location.origin + path`/sign-in#name=${name}`} label={t('members.card-qr', { name })} />
  </li>
);

function OfGroup({ name, members }: Api['GroupSummary']): VNode {
  const id = useId();
  return (
    <li class="entry">
      <div id={id}>
        <b>
          <bdi>{name}</bdi>
        </b>{' '}
        <small>{t('members.count', { count: members })}</small>
      </div>
      <DialogButton label={t('members.new-cards')} icon={IdCard} describedBy={id} disabled={members === 0}>
        {(close) => <NewCards of={{ group: name }} count={members} onClose={close} />}
      </DialogButton>
    </li>
  );
}

const Choice = (): VNode => (
  <div class="card stack">
    <p class="soft">{t('members.cards-note')}</p>
    <Await loaded={useGroups()}>
      {({ groups }) => (
        <ul class="entries">
          {groups.map((group) => (
            <OfGroup key={group.name} {...group} />
          ))}
        </ul>
      )}
    </Await>
    <div class="row">
      <Button label={t('members.choose-members')} href="/console/members" />
    </div>
  </div>
);

export function CardsScreen(): VNode {
  if (cards.value.length === 0)
    return (
      <Page title={t('members.cards')}>
        <Choice />
      </Page>
    );
  const finish = (): void => {
    putAway();
    navigate('/console/members', 'replace');
  };
  const ways = (
    <div class="row">
      <Button label={t('tournament.print')} icon={Printer} look="primary" onClick={() => print()} />
      <CarefulButton
        label={t('members.done')}
        asks={{
          question: t('members.ask-done'),
          detail: t('members.shown-once'),
          answer: t('members.done'),
          look: 'primary',
          onConfirm: finish,
        }}
      />
    </div>
  );
  return (
    <Page title={t('members.cards')} aside={ways}>
      <p class="callout">{t('members.shown-once')}</p>
      <LocalAddressWarning />
      <ul class="sign-in-cards">
        {cards.value.map((card) => (
          <SignInCard key={card.name} {...card} />
        ))}
      </ul>
    </Page>
  );
}
