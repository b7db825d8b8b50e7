// The privacy page and the terms, as the operator has written them: plain text, in paragraphs.
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import { hasCode } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { useLoaded } from '../ui/lifetime.ts';
import { Await, DeadEnd, Page } from '../ui/page.tsx';

function SitePage({ name }: { name: Api['PageName'] }): VNode {
  const page = useLoaded(name, () => get<Api['SitePage']>(`/site/${name}`));
  const title = t(`shell.page-${name}`);
  if (hasCode(page.error, 'not_found') || page.value?.text.trim() === '')
    return <DeadEnd title={title} why={t('account.page-unwritten')} />;
  return (
    <Page title={title} narrow>
      <Await loaded={page}>
        {({ text }) => (
          <div class="card stack prose">
            {text
              .trim()
              .split(/\n\s*\n/)
              .map((paragraph, index) => (
                <p key={index} dir="auto">
                  {paragraph}
                </p>
              ))}
          </div>
        )}
      </Await>
    </Page>
  );
}

export const PrivacyPage = (): VNode => <SitePage name="privacy" />;
export const TermsPage = (): VNode => <SitePage name="terms" />;
