// Turns the pages of a list that the server gives a page at a time.
import type { VNode } from 'preact';
import { t } from '../language/translate.ts';
import { useEntryState } from '../shell/entry-state.ts';
import { Button } from './controls.tsx';

interface Pages {
  /** Of the page on show. The first has none. */
  cursor?: string;
  back(): void;
  onward(cursor: string): void;
}

export function usePages(): Pages {
  const [cursors, setCursors] = useEntryState<string[]>('cursors', []);
  return {
    cursor: cursors.at(-1),
    back: () => setCursors(cursors.slice(0, -1)),
    onward: (cursor) => setCursors([...cursors, cursor]),
  };
}

interface Props {
  pages: Pages;
  next: string | null | undefined;
  /** By default the list is in order of time. */
  labels?: [back: string, onward: string];
}

export function Pager({ pages, next, labels = [t('player.newer'), t('player.older')] }: Props): VNode | null {
  if (!pages.cursor && !next) return null;
  return (
    <div class="row even">
      <Button label={labels[0]} disabled={!pages.cursor} onClick={pages.back} />
      <Button label={labels[1]} disabled={!next} onClick={() => pages.onward(next ?? '')} />
    </div>
  );
}
