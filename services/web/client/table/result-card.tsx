// The result, over the board until it is dismissed. It takes no focus, so that a move or a line being typed is safe.

import type { Color } from 'chessops/types';
import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { BoardState } from '../board/state.ts';
import { explanation, headline, type Result, scoreOf } from '../chess/result.ts';
import { t } from '../language/translate.ts';
import { useShortcuts } from '../shell/tab.ts';
import { Button } from '../ui/controls.tsx';

interface Props {
  board: BoardState;
  result: Result;
  viewer?: Color;
  detail?: ComponentChildren;
  children: ComponentChildren;
}

export function ResultCard({ board, result, viewer, detail, children }: Props): VNode | null {
  const [isDismissed, setDismissed] = useState(false);
  useShortcuts(isDismissed ? {} : { Escape: () => setDismissed(true) });
  // Whoever steps back through the game wants to see the board, also on returning to its end.
  if (!board.isLive.value && !isDismissed) setDismissed(true);
  if (isDismissed) return null;
  return (
    <section class="result" aria-label={t('table.result')}>
      {result.status !== 'aborted' && (
        <p class="score" dir="ltr">
          {scoreOf(result)}
        </p>
      )}
      <h2>{headline(result, viewer)}</h2>
      <p class="soft">{explanation(result)}</p>
      {detail}
      <div class="actions">{children}</div>
      <Button label={t('table.dismiss')} icon={X} look="icon" onClick={() => setDismissed(true)} />
    </section>
  );
}
