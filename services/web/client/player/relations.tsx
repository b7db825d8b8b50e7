// What a player can make of another on their profile: a friend, or someone blocked.
import { Ban, Check, type LucideIcon, UserMinus, UserPlus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import { hasAccount, myId } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { friends, relate } from '../lobby/inbox.ts';
import { useFresh } from '../online/copy.ts';
import { useCurrent } from '../online/current.ts';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { CarefulButton } from '../ui/dialog.tsx';

type Props = { profile: Api['Profile'] };

const isIn = (list: Api['Player'][], profile: Api['Profile']): boolean => list.some(({ id }) => id === profile.id);

function Friendship({ profile }: Props): VNode {
  useFresh(friends, false);
  const list = friends.latest.value;
  const button = (label: string, icon: LucideIcon, method: 'PUT' | 'DELETE'): VNode => (
    <Button label={label} icon={icon} onClick={() => relate(method, 'friends', profile.name).catch(notifyFailure)} />
  );
  if (isIn(list.friends, profile)) return button(t('player.remove-friend'), UserMinus, 'DELETE');
  if (isIn(list.outgoing, profile)) return button(t('player.withdraw-request'), UserMinus, 'DELETE');
  if (!isIn(list.incoming, profile)) return button(t('lobby.add-friend'), UserPlus, 'PUT');
  return (
    <>
      {button(t('player.accept-request'), Check, 'PUT')}
      {button(t('ui.decline'), X, 'DELETE')}
    </>
  );
}

export function Relations({ profile }: Props): VNode | null {
  const blocks = useCurrent(`${myId.value}`, () => get<Api['BlockList']>('/me/blocks'));
  const block = (method: 'PUT' | 'DELETE') => () =>
    void relate(method, 'blocks', profile.name).then(blocks.reload, notifyFailure);
  if (!blocks.value) return null;
  if (isIn(blocks.value.blocked, profile))
    return <Button label={t('player.unblock')} icon={Ban} onClick={block('DELETE')} />;
  const asks = {
    question: t('player.ask-block', profile),
    detail: t('player.block-detail'),
    answer: t('player.block'),
  };
  return (
    <>
      {hasAccount.value && !profile.guest && <Friendship profile={profile} />}
      <CarefulButton label={asks.answer} icon={Ban} asks={{ ...asks, onConfirm: block('PUT') }} />
    </>
  );
}
