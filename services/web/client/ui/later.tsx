// Fetches parts that few players need, with their words, when a screen first shows one of them.
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { speakFully } from '../language/choice.ts';
import { t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { Problem } from './controls.tsx';
import { useLoaded } from './lifetime.ts';

interface Props<Parts> {
  children: (parts: Parts) => VNode;
  /** Closes a dialog that has not come. It has no place on the page to say so, and a notice does. */
  onFailure?: () => void;
}

export function later<Parts>(load: () => Promise<Parts>): (props: Props<Parts>) => VNode {
  const parts = signal<Parts | undefined>(undefined);
  const fetchParts = async (): Promise<void> => {
    if (!parts.peek()) [parts.value] = await Promise.all([load(), speakFully()]);
  };
  return ({ children, onFailure }) => {
    const giveUp = (): void => {
      onFailure?.();
      notify(t('shell.not-loaded-why'));
    };
    const { error } = useLoaded('parts', () => fetchParts().catch(onFailure && giveUp));
    return parts.value ? children(parts.value) : <Problem text={error ? t('shell.not-loaded-why') : undefined} />;
  };
}
