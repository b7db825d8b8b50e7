// One member: who they are, what staff have done about them, their games, and what one's role can do.
import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { hasRole } from '../account/own.ts';
import { get, path } from '../api/http.ts';
import { hasCode } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { dateText, listText, momentText, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { History } from '../player/history.tsx';
import { categoryName, favouriteCategory, ratingText } from '../player/ratings.ts';
import { navigate } from '../shell/location.ts';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import type { Loaded } from '../ui/lifetime.ts';
import { Await, Card, DeadEnd, Page } from '../ui/page.tsx';
import {
  AdminActions,
  EvidenceButton,
  isProtected,
  ModeratorActions,
  OrganiserActions,
  RenameButton,
} from './actions.tsx';
import { Entries } from './audit.tsx';
import { changeGroup } from './grouping.tsx';
import { dossierOf, Marks } from './member.tsx';

type Dossier = Api['Dossier'];

export const useDossier = (name: string): Loaded<Dossier> => useCurrent(name, () => get(dossierOf(name)));

export function Facts({ dossier }: { dossier: Dossier }): VNode {
  const { member, former_names, times_reported } = dossier;
  const category = favouriteCategory(member);
  const until = (ms: number | null): string =>
    ms ? t('moderation.until', { time: momentText(ms) }) : t('moderation.for-good');
  const facts = [
    [t('members.since'), dateText(member.created_at_ms)],
    [
      t('lobby.rating'),
      !member.guest && `${categoryName(category)} \u2066${ratingText(member.ratings[category])}\u2069`,
    ],
    [t('player.games'), String(member.results.wins + member.results.draws + member.results.losses)],
    [t('members.former-names'), listText(former_names)],
    [t('account.second-factor'), dossier.has_second_factor && t('members.is-on')],
    [t('moderation.banned'), member.banned && until(dossier.banned_until_ms)],
    [t('moderation.muted'), member.muted && until(dossier.muted_until_ms)],
    [t('moderation.reported-in'), times_reported !== null && t('player.game-count', { count: times_reported })],
  ] as const;
  return (
    <dl class="facts">
      {facts.flatMap(([term, fact]) => (fact ? [<dt key={term}>{term}</dt>, <dd key={`${term}:`}>{fact}</dd>] : []))}
    </dl>
  );
}

export const PastMeasures = ({ dossier }: { dossier: Dossier }): VNode => (
  <Entries entries={dossier.history} none={t('moderation.clean')} isOfOne />
);

function Shown({ dossier, onChange }: { dossier: Dossier; onChange: () => void }): VNode {
  const { member } = dossier;
  const leave = (group: string): void =>
    void changeGroup(group, { remove: [member.name] }).then(onChange, notifyFailure);
  const aside = (
    <div class="row">
      <Marks of={member} />
      <Button label={t('members.profile')} look="quiet" href={path`/player/${member.name}`} />
    </div>
  );
  return (
    <Page title={member.name} aside={aside}>
      <div class="card stack">
        <Facts dossier={dossier} />
        {!!member.groups?.length && (
          <ul class="row tags" aria-label={t('player.groups')}>
            {member.groups.map((group) => (
              <li key={group}>
                <a href={path`/console/members?group=${group}`}>
                  <bdi>{group}</bdi>
                </a>
                {hasRole('organiser') && (
                  <Button
                    label={t('members.remove-from', { group })}
                    icon={X}
                    look="icon"
                    onClick={() => leave(group)}
                  />
                )}
              </li>
            ))}
          </ul>
        )}
        {isProtected(dossier) && <p class="soft">{t('members.protected')}</p>}
        <div class="actions">
          <OrganiserActions dossier={dossier} onChange={onChange} />
          <RenameButton dossier={dossier} onRenamed={(name) => navigate(dossierOf(name), 'replace')} />
          <EvidenceButton name={member.name} />
          <ModeratorActions dossier={dossier} onChange={onChange} />
          <AdminActions
            dossier={dossier}
            onChange={onChange}
            onClosed={() => navigate('/console/members', 'replace')}
          />
        </div>
      </div>
      {hasRole('moderator') && (
        <Card title={t('moderation.history')}>
          <PastMeasures dossier={dossier} />
        </Card>
      )}
      <History profile={member} />
    </Page>
  );
}

export function DossierScreen({ name }: { name: string }): VNode {
  const loaded = useDossier(name);
  if (hasCode(loaded.error, 'not_found') || hasCode(loaded.error, 'bad_request'))
    return <DeadEnd title={t('player.no-player')} why={t('error.reason.no_such_player', { name })} />;
  return <Await loaded={loaded}>{(dossier) => <Shown dossier={dossier} onChange={loaded.reload} />}</Await>;
}
