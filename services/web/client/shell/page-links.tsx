// Links to the privacy page and the terms, where the operator has written them.
import type { VNode } from 'preact';
import { t } from '../language/translate.ts';
import { site } from './site.ts';

/** `target` keeps a half-filled form where it is. */
export function PageLinks({ target }: { target?: '_blank' }): VNode | null {
  const { pages } = site.value;
  return pages.length > 0 ? (
    <p class="page-links">
      {pages.map((page) => (
        <a key={page} href={`/${page}`} target={target}>
          {t(`shell.page-${page}`)}
        </a>
      ))}
    </p>
  ) : null;
}
