// What staff can do to one account. Each role sees its own buttons.
import {
  Ban,
  HandCoins,
  IdCard,
  MessageSquareOff,
  MessageSquareText,
  Pencil,
  Scale,
  ShieldOff,
  ShieldUser,
  TriangleAlert,
  UserCheck,
  UserRoundX,
  Users,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { hasRole } from '../account/own.ts';
import { myId } from '../api/identity.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { Button } from '../ui/controls.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { NewCards } from './cards.tsx';
import { evidenceOf } from './cases.tsx';
import { AddToGroup } from './grouping.tsx';
import { Measure, Refund, Rename, Sanction, Warn } from './measures.tsx';
import { RolesDialog } from './staff.tsx';

interface Props {
  dossier: Api['Dossier'];
  onChange: () => void;
}

export const isProtected = ({ member }: Api['Dossier']): boolean => !!member.roles?.length && !hasRole('admin');

export const EvidenceButton = ({ name }: { name: string }): VNode | null =>
  hasRole('moderator') ? <Button label={t('moderation.evidence')} icon={Scale} href={evidenceOf(name)} /> : null;

export function ModeratorActions({ dossier, onChange }: Props): VNode | null {
  const { member } = dossier;
  if (isProtected(dossier)) return null;
  const subject = { name: member.name, onChange };
  const mayModerate = hasRole('moderator') && member.id !== myId.value;
  return (
    <>
      {mayModerate && (
        <>
          <DialogButton label={t('moderation.warn')} icon={TriangleAlert}>
            {(close) => <Warn {...subject} onClose={close} />}
          </DialogButton>
          <DialogButton
            label={member.muted ? t('moderation.unmute') : t('moderation.mute')}
            icon={member.muted ? MessageSquareText : MessageSquareOff}
          >
            {(close) =>
              member.muted ? (
                <Measure kind="unmute" {...subject} onClose={close} />
              ) : (
                <Sanction kind="mute" {...subject} onClose={close} />
              )
            }
          </DialogButton>
          <DialogButton
            label={member.banned ? t('moderation.unban') : t('moderation.ban')}
            icon={member.banned ? UserCheck : Ban}
          >
            {(close) =>
              member.banned ? (
                <Measure kind="unban" {...subject} onClose={close} />
              ) : (
                <Sanction kind="ban" {...subject} onClose={close} />
              )
            }
          </DialogButton>
        </>
      )}
      {mayModerate && !member.guest && (
        <DialogButton label={t('moderation.refund')} icon={HandCoins}>
          {(close) => <Refund {...subject} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}

export function RenameButton({
  dossier,
  onRenamed,
}: {
  dossier: Api['Dossier'];
  onRenamed: (name: string) => void;
}): VNode | null {
  const { name, guest } = dossier.member;
  return guest || isProtected(dossier) ? null : (
    <DialogButton label={t('moderation.rename')} icon={Pencil}>
      {(close) => <Rename name={name} onChange={onRenamed} onClose={close} />}
    </DialogButton>
  );
}

export function OrganiserActions({ dossier, onChange }: Props): VNode | null {
  const { id, name, guest } = dossier.member;
  if (!hasRole('organiser') || guest) return null;
  return (
    <>
      {id !== myId.value && !isProtected(dossier) && (
        <DialogButton label={t('members.new-password')} icon={IdCard}>
          {(close) => <NewCards of={{ names: [name] }} count={1} onClose={close} />}
        </DialogButton>
      )}
      <DialogButton label={t('members.add-to-group')} icon={Users}>
        {(close) => <AddToGroup names={[name]} onChange={onChange} onClose={close} />}
      </DialogButton>
    </>
  );
}

export function AdminActions({ dossier, onChange, onClosed }: Props & { onClosed: () => void }): VNode | null {
  const { member } = dossier;
  if (!hasRole('admin')) return null;
  const isOther = member.id !== myId.value;
  return (
    <>
      {!member.guest && !member.bot && (
        <DialogButton label={t('admin.roles')} icon={ShieldUser}>
          {(close) => <RolesDialog member={member} onChange={onChange} onClose={close} />}
        </DialogButton>
      )}
      {isOther && dossier.has_second_factor && (
        <DialogButton label={t('moderation.remove-second-factor')} icon={ShieldOff}>
          {(close) => <Measure kind="remove-second-factor" name={member.name} onChange={onChange} onClose={close} />}
        </DialogButton>
      )}
      {isOther && (
        <DialogButton label={t('moderation.close')} icon={UserRoundX}>
          {(close) => <Measure kind="close" name={member.name} onChange={onClosed} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}
