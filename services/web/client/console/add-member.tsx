// Adds one member, and leads on to their card.
import type { VNode } from 'preact';
import { checkName } from '../api/checks.ts';
import { request } from '../api/http.ts';
import { blame } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { checkRating } from '../tournament/draft.ts';
import { TextField } from '../ui/controls.tsx';
import { type Closable, FormDialog } from '../ui/dialog.tsx';
import { useDraft } from '../ui/draft.ts';
import { useAttempt } from '../ui/lifetime.ts';
import { showCards } from './cards.tsx';
import { checkGroup, GroupField } from './grouping.tsx';
import { dossierOf } from './member.tsx';

export function AddMember({ group, onClose }: Closable & { group: string }): VNode {
  const [draft, bind] = useDraft({ name: '', rating: '', group });
  const attempt = useAttempt('name', 'rating', 'group');
  const add = async (): Promise<void> => {
    const name = checkName('name', draft.name);
    const body: Api['NewMember'] = {
      rating: checkRating(draft.rating),
      groups: draft.group.trim() ? [checkGroup(draft.group)] : [],
    };
    const made = request<Api['Import']>('POST', dossierOf(name), body);
    showCards((await made.catch(blame('name', 'name_taken', 'hidden_characters', 'screened'))).members);
  };
  return (
    <FormDialog
      title={t('members.add')}
      note={t('members.add-note')}
      answer={t('members.add-it')}
      attempt={attempt}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField label={t('player.name')} {...bind('name')} problem={attempt.at.name} />
      <GroupField placeholder={t('console.optional')} {...bind('group')} problem={attempt.at.group} />
      <TextField
        label={t('lobby.rating')}
        placeholder={t('console.optional')}
        {...bind('rating')}
        problem={attempt.at.rating}
      />
    </FormDialog>
  );
}
