// The frames around content: a titled page, a card, and what stands in for content that is loading or missing.
import { ChevronRight, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { t } from '../language/translate.ts';
import { messageOf } from '../shell/notices.ts';
import { useTitle } from '../shell/tab.ts';
import { Button } from './controls.tsx';
import type { Loaded } from './lifetime.ts';

interface Titled {
  title: string;
  /** Shown at the far end of the title's row. */
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, aside, narrow, children }: Titled & { narrow?: boolean }): VNode {
  useTitle(title);
  return (
    <div class={`page ${narrow ? 'narrow' : ''}`}>
      <div class="heading">
        <h1>
          <bdi>{title}</bdi>
        </h1>
        {aside}
      </div>
      {children}
    </div>
  );
}

export function Card({ title, aside, children, ...rest }: Titled & { class?: string }): VNode {
  return (
    <section class={`card ${rest.class ?? ''}`}>
      <div class="heading">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function DeadEnd({ title, why, children }: Titled & { why: string }): VNode {
  return (
    <Page title={title} narrow>
      <p class="soft">{why}</p>
      <div class="row">
        {children}
        <Button label={t('ui.to-lobby')} look={children ? undefined : 'primary'} href="/" />
      </div>
    </Page>
  );
}

export const Waiting = ({ text = t('ui.loading') }: { text?: string }): VNode => (
  <p class="empty waiting" role="status">
    {text}
  </p>
);

export function Await<T>({
  loaded,
  children,
}: {
  loaded: Loaded<T>;
  children: (value: T) => ComponentChildren;
}): VNode {
  if (loaded.value !== undefined) return <>{children(loaded.value)}</>;
  if (!loaded.error) return <Waiting />;
  return (
    <div class="empty">
      <p>{messageOf(loaded.error)}</p>
      <Button label={t('ui.try-again')} onClick={loaded.reload} />
    </div>
  );
}

/** The inside of a link or a button among `.ways`. */
export const Way = ({ icon: Icon, title, note }: { icon: LucideIcon; title: string; note: string }): VNode => (
  <>
    <Icon class="emblem" size={44} />
    <span>
      <b>{title}</b> <small>{note}</small>
    </span>
    <ChevronRight class="soft onward" size={18} />
  </>
);
