// The keyboard's shortcuts, and credits.
import type { VNode } from 'preact';
import { rich, t } from '../language/translate.ts';
import { outward } from '../ui/controls.tsx';

const SHORTCUTS = [
  ['← →', 'step'],
  ['Home End', 'ends'],
  ['F', 'flip'],
  ['M', 'type'],
  ['Z', 'zen'],
  ['Esc', 'clear'],
] as const;

export const About = (): VNode => (
  <div class="stack">
    <dl class="facts">
      {SHORTCUTS.map(([keys, effect]) => [
        <dt key={keys}>
          <bdi>{keys}</bdi>
        </dt>,
        <dd key={effect}>{t(`about.key-${effect}`)}</dd>,
      ])}
    </dl>
    <p class="soft">{rich('about.credits', { link: outward('/licences.txt') })}</p>
    {outward('/api/docs')(t('about.api'))}
  </div>
);
