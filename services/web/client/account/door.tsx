// The frame of the screens that come before signing in: the site's name over one card.
import type { ComponentChildren, VNode } from 'preact';
import { t } from '../language/translate.ts';
import { PageLinks } from '../shell/page-links.tsx';
import { site } from '../shell/site.ts';
import { useTitle } from '../shell/tab.ts';

export function Door({ title, children }: { title?: string; children: ComponentChildren }): VNode {
  useTitle(title ?? t('shell.sign-in'));
  return (
    <div class="page narrow door">
      <img src="/icon.svg" alt="" width="56" height="56" />
      <h1>
        <bdi>{title ?? site.value.name}</bdi>
      </h1>
      <div class="card stack">{children}</div>
      <PageLinks />
    </div>
  );
}
