// One player's evidence, with their open cases and what a moderator can do about them.
import { Check, ScanSearch } from 'lucide-preact';
import type { VNode } from 'preact';
import { request } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { PlayerEvidence } from '../evidence/player.tsx';
import { useEvidence } from '../evidence/read.ts';
import { momentText, t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Card, Page } from '../ui/page.tsx';
import { ModeratorActions } from './actions.tsx';
import { CaseFacts } from './cases.tsx';
import { useDossier } from './dossier.tsx';
import { dossierOf, Marks } from './member.tsx';
import { Resolve } from './resolve.tsx';

const Incidents = ({ incidents }: Api['Evidence']): VNode => (
  <Card title={t('moderation.incidents')}>
    <ul class="entries">
      {incidents.map(({ kind, game_id, at_ms }) => (
        <li key={`${kind} ${game_id}`}>
          <a class="entry" href={`/game/${game_id}`}>
            <div>
              <b>{t(`moderation.case-${kind}`)}</b> <small>{momentText(at_ms)}</small>
            </div>
            <span class="soft">{t('online.game')}</span>
          </a>
        </li>
      ))}
    </ul>
  </Card>
);

export function CaseScreen({ name }: { name: string }): VNode {
  const route = dossierOf(name);
  const loaded = useEvidence<Api['Evidence']>(`${route}/evidence`);
  const { value: dossier, reload } = useDossier(name);
  const attempt = useAttempt();
  const analyse = async (): Promise<void> => {
    await request('POST', `${route}/analyse`);
    notify(t('moderation.analysing'));
    loaded.reload();
  };
  const aside = (
    <div class="row">
      {dossier && <Marks of={dossier.member} />}
      <Button label={t('moderation.whole-record')} look="quiet" href={route} />
    </div>
  );
  const closing = (
    <DialogButton label={t('moderation.close-case')} icon={Check} look="primary">
      {(close) => (
        <Resolve
          title={t('moderation.close-case')}
          note={t('moderation.close-case-note')}
          route={`${route}/close-cases`}
          queue="/console/fair-play"
          onClose={close}
        />
      )}
    </DialogButton>
  );
  const show = (evidence: Api['Evidence']): VNode => (
    <PlayerEvidence evidence={evidence}>
      <Card
        title={evidence.cases.length > 0 ? t('moderation.open-case') : t('moderation.no-case')}
        aside={evidence.cases.length > 0 && closing}
      >
        {evidence.cases.map((each) => (
          <p key={each.kind}>
            <b>{t(`moderation.case-${each.kind}`)}</b> <CaseFacts {...each} />
          </p>
        ))}
        <div class="actions">
          <Button
            label={t('moderation.analyse')}
            icon={ScanSearch}
            disabled={attempt.busy}
            onClick={() => attempt.run(analyse)}
          />
          {dossier && <ModeratorActions dossier={dossier} onChange={reload} />}
        </div>
        <Problem text={attempt.problem} />
      </Card>
      {evidence.incidents.length > 0 && <Incidents {...evidence} />}
    </PlayerEvidence>
  );
  return (
    <Page title={loaded.value?.name ?? name} aside={aside}>
      <Await loaded={loaded}>{show}</Await>
    </Page>
  );
}
