// The open fair-play cases.
import { ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { path } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { Backlog } from '../evidence/finding.tsx';
import { useEvidence } from '../evidence/read.ts';
import { momentText, t } from '../language/translate.ts';
import type { Loaded } from '../ui/lifetime.ts';
import { Await, Page } from '../ui/page.tsx';

export const evidenceOf = (name: string): string => path`/console/fair-play/${name}`;

export const useCases = (): Loaded<Api['CaseList']> => useEvidence('/console/cases');

export const CaseFacts = ({ kind, opened_at_ms }: Api['Case']): VNode => (
  <small>
    {t(`moderation.case-${kind}-note`)} · {momentText(opened_at_ms)}
  </small>
);

export function CasesScreen(): VNode {
  const loaded = useCases();
  return (
    <Page title={t('console.section-fair-play')}>
      <p class="soft">{t('moderation.cases-note')}</p>
      <div class="card stack">
        <Await loaded={loaded}>
          {({ cases, ...backlog }) => (
            <>
              <Backlog {...backlog} />
              {cases.length === 0 && <p class="empty">{t('moderation.no-cases')}</p>}
              <ul class="entries">
                {cases.map((each) => (
                  <li key={`${each.kind} ${each.name}`}>
                    <a class="entry" href={evidenceOf(each.name)}>
                      <div>
                        <b>
                          <bdi>{each.name}</bdi>
                        </b>{' '}
                        <span class="badge strong">{t(`moderation.case-${each.kind}`)}</span>
                        <CaseFacts {...each} />
                      </div>
                      <ChevronRight class="soft onward" size={18} />
                    </a>
                  </li>
                ))}
              </ul>
            </>
          )}
        </Await>
      </div>
    </Page>
  );
}
