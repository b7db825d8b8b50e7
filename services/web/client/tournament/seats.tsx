// The boards of a round that has not started, in a tournament or in the console. Pressing two names swaps their seats.
import '../styles/seats.css';
import { COLORS, type Color } from 'chessops/types';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sideName } from '../chess/result.ts';
import { t } from '../language/translate.ts';
import { announce } from '../shell/notices.ts';
import type { Place } from './seating.ts';

export interface Seat {
  readonly name: string;
  /** What stands on the seat, where that is more than the name. */
  readonly shown?: VNode;
  /** A button at the seat's end. */
  readonly action?: VNode;
}

interface Props {
  /** A board with an empty seat is a bye. */
  boards: Partial<Record<Color, Seat>>[];
  /** Without it, the names are only shown. */
  onSwap?: (one: Place, other: Place) => void;
}

export function Seats({ boards, onSwap }: Props): VNode {
  // By name, because the boards may change while it is held.
  const [heldName, hold] = useState<string | undefined>(undefined);
  const places = boards.flatMap((board, index) => COLORS.map((color) => ({ index, color, name: board[color]?.name })));
  const held = places.find(({ name }) => name && name === heldName);
  const cell = (seat: Seat | undefined, place: Place): VNode => {
    if (!seat) return <span class="soft">{t('tournament.bye')}</span>;
    const { name, shown = <bdi>{name}</bdi>, action } = seat;
    if (!onSwap) return shown;
    const press = (): void => {
      hold(held ? undefined : name);
      if (!held?.name || held.name === name) return;
      onSwap(held, place);
      announce(t('tournament.swapped', { one: held.name, other: name }));
    };
    return (
      <div class="seat">
        <button type="button" class="button" aria-pressed={name === heldName} onClick={press}>
          {shown}
        </button>
        {action}
      </div>
    );
  };
  return (
    <table class="seats">
      <thead>
        <tr>
          <th>#</th>
          <th>{sideName('white')}</th>
          <th>{sideName('black')}</th>
        </tr>
      </thead>
      <tbody>
        {boards.map((board, index) => (
          <tr key={index}>
            <td>{board.white && board.black ? index + 1 : '–'}</td>
            {COLORS.map((color) => (
              <td key={color}>{cell(board[color], { index, color })}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
