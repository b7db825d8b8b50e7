// Fetches the variants' kit and its words, for the screens that come with the first page.

import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { variantRules } from '../chess/variant-rules.ts';
import type { Variant } from '../chess/variants.ts';
import { speakFully } from '../language/choice.ts';
import { t } from '../language/translate.ts';
import { notifyFailure } from '../shell/notices.ts';

type Kit = typeof import('./kit.ts');

const kit = signal<Kit | undefined>(undefined);

export async function loadKit(): Promise<Kit> {
  try {
    const loaded = kit.peek() ?? (await Promise.all([import('./kit.ts'), speakFully()]))[0];
    variantRules.value = loaded;
    kit.value = loaded;
    return loaded;
  } catch {
    throw new Error(t('shell.not-loaded-why'));
  }
}

/** Nothing for standard chess, and nothing until it has come. */
export function useKit(variant: Variant): Kit | undefined {
  useEffect(() => {
    if (variant !== 'standard') loadKit().catch(notifyFailure);
  }, [variant]);
  return variant === 'standard' ? undefined : kit.value;
}
