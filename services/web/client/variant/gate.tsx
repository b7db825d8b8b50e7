// Holds an online game's screen back until the page has its rules.
import type { VNode } from 'preact';
import { hasRules } from '../chess/variant-rules.ts';
import type { Variant } from '../chess/variants.ts';
import { t } from '../language/translate.ts';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { DeadEnd, Waiting } from '../ui/page.tsx';
import { loadKit } from './load.ts';

function Loading(): VNode {
  if (!useLoaded('kit', loadKit).error) return <Waiting />;
  return (
    <DeadEnd title={t('shell.not-loaded')} why={t('shell.not-loaded-why')}>
      <Button label={t('shell.reload')} look="primary" onClick={() => location.reload()} />
    </DeadEnd>
  );
}

export const WithRules = ({ variant, children }: { variant: Variant; children: VNode }): VNode =>
  hasRules(variant) ? children : <Loading />;
