// Tabs, with the arrow keys that screen-reader users expect of them.
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { t } from '../language/translate.ts';

interface Props<T extends string> {
  /** Each tab's label. */
  tabs: Partial<Record<T, string>>;
  current: T;
  onChange: (tab: T) => void;
  /** The tab that has something new. */
  marked?: T;
  children: ComponentChildren;
}

export function Tabs<T extends string>({ tabs: labels, current, onChange, marked, children }: Props<T>): VNode {
  const id = useId();
  const tabs = Object.keys(labels) as T[];
  const onKeyDown = (event: KeyboardEvent): void => {
    const onward = getComputedStyle(event.target as Element).direction === 'rtl' ? -1 : 1;
    const step = { ArrowLeft: -onward, ArrowRight: onward }[event.key];
    const next = step && tabs.at((tabs.indexOf(current) + step) % tabs.length);
    if (!next) return;
    event.preventDefault();
    onChange(next);
    document.getElementById(id + next)?.focus();
  };
  return (
    <div class="tabs">
      <div role="tablist" onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab}
            id={id + tab}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => onChange(tab)}
          >
            {labels[tab]}
            {tab === marked && <span class="badge strong">{t('ui.new')}</span>}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={id + current}>
        {children}
      </div>
    </div>
  );
}
