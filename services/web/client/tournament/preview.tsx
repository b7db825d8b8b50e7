// The next round as it would be paired. The arbiter may swap seats, and then starts it.
import type { Color } from 'chessops/types';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, request } from '../api/http.ts';
import { ApiError } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await } from '../ui/page.tsx';
import { Seated } from './pairings.tsx';
import { type Pairing, routeOf, type Shown } from './read.ts';
import { swapped } from './seating.ts';
import { type Seat, Seats } from './seats.tsx';

function seatOf(board: Pairing, color: Color): Seat | undefined {
  const name = board[color];
  const isOnline = board[`${color}_online`] === false ? false : undefined;
  return name ? { name, shown: <Seated name={name} isOnline={isOnline} /> } : undefined;
}

const seatsOf = (board: Pairing) => ({ white: seatOf(board, 'white'), black: seatOf(board, 'black') });

export function PreviewDialog({ tournament, onChange, onClose }: Shown & Closable): VNode {
  const route = routeOf(tournament);
  const preview = useLoaded(route, () => get<Api['TournamentRound']>(`${route}/preview`));
  const [edited, setEdited] = useState<Pairing[] | undefined>(undefined);
  const attempt = useAttempt();
  const start = async (round: number, shown: Pairing[]): Promise<void> => {
    const boards = shown.map((board) => ({ white: board.white_entrant, black: board.black_entrant }));
    try {
      await request('POST', `${route}/start`, { round, boards });
    } catch (error) {
      if (error instanceof ApiError && error.reason === 'stale_preview') {
        setEdited(undefined);
        preview.reload();
      }
      throw error;
    }
    onClose();
    onChange();
  };
  const title = t('tournament.round-n', { round: preview.value?.round ?? tournament.round + 1 });
  return (
    <Dialog title={title} onClose={onClose}>
      <Await loaded={preview}>
        {({ round, boards }) =>
          boards.length === 0 ? (
            <p>{t('tournament.no-legal-round')}</p>
          ) : (
            <div class="stack long">
              <p class="soft">{t('tournament.swap-note')}</p>
              <Seats
                boards={(edited ?? boards).map(seatsOf)}
                onSwap={(one, other) => setEdited(swapped(edited ?? boards, one, other))}
              />
              {edited && (
                <Button label={t('tournament.undo-swaps')} look="quiet" onClick={() => setEdited(undefined)} />
              )}
              <Problem text={attempt.problem} />
              <Button
                label={t('tournament.start-round', { round })}
                look="primary"
                disabled={attempt.busy}
                onClick={() => attempt.run(() => start(round, edited ?? boards))}
              />
            </div>
          )
        }
      </Await>
    </Dialog>
  );
}
