// All that the first page knows of puzzles: that attempts made offline may wait in the browser.
import { isCutOff } from '../online/link.ts';
import { isOnline } from '../shell/offline.ts';
import { load } from '../shell/storage.ts';

/** If the code cannot be fetched, the attempts wait for the next connection or page. */
function handIn(): void {
  if (isOnline.peek() && load<{ unsent: unknown[] }>('puzzles')?.unsent.length)
    import('./supply.ts').then(({ supply }) => supply.handIn()).catch(() => undefined);
}

/** On any screen. The network's return counts by itself, since the page stays cut off until a request is answered. */
export function handInWhenConnected(): void {
  isOnline.subscribe(handIn);
  isCutOff.subscribe(handIn);
}
