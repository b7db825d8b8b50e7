// Takes a file that is dropped or chosen.
import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Refusal } from '../api/refusal.ts';
import { t } from '../language/translate.ts';

export const MAX_MIB = 4;

export function checkSize(file: File): void {
  if (file.size > MAX_MIB * 2 ** 20) throw new Refusal(t('members.too-large', { most: MAX_MIB }));
}

/** Anywhere on the page: a file that missed the box would replace the page. Gives whether one is held over it. */
export function useDrop(onFile: (file: File | undefined) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') onFile(event.dataTransfer.files[0]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, follow, { signal: stop.signal });
    return () => stop.abort();
  }, []);
  return isOver;
}

interface Props {
  kinds: string;
  accept: string;
  isOver: boolean;
  onFile: (file: File | undefined) => void;
}

export function FileDrop({ kinds, accept, isOver, onFile }: Props): VNode {
  const choose = (input: HTMLInputElement): void => {
    onFile(input.files?.[0]);
    // The same file may be chosen again once it is corrected.
    input.value = '';
  };
  return (
    <label class={`drop ${isOver ? 'over' : ''}`}>
      <FileUp size={28} />
      <b>{t('members.drop')}</b> <small>{kinds}</small>
      <input class="unseen" type="file" accept={accept} onChange={({ currentTarget }) => choose(currentTarget)} />
    </label>
  );
}
