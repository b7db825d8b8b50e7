// Picks a round's players, and seats them: at random, by rating or by hand.

import { COLORS } from 'chessops/types';
import { ArrowDownWideNarrow, Shuffle, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { GroupChoice, useGroups } from '../player/groups.tsx';
import { type Category, ratingText } from '../player/ratings.ts';
import type { Place } from '../tournament/seating.ts';
import { type Seat, Seats } from '../tournament/seats.tsx';
import { Button, Problem } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { listMembers, type Member, MemberPicker } from './member.tsx';
import { boardsOf, byRating, shuffled, swapped, without } from './pairs.ts';

interface Props {
  seats: Member[];
  category: Category;
  onChange: (seats: Member[]) => void;
}

export function PairHere({ seats, category, onChange }: Props): VNode {
  const groups = useGroups().value?.groups;
  const [group, setGroup] = useState('');
  const attempt = useAttempt();
  const take = (chosen: string): void =>
    attempt.run(async () => {
      setGroup(chosen);
      onChange(chosen ? shuffled((await listMembers({ group: chosen })).members.filter(({ banned }) => !banned)) : []);
    });
  const seatOf = (member?: Member): Seat | undefined =>
    member && {
      name: member.name,
      shown: (
        <>
          <bdi>{member.name}</bdi> <small dir="ltr">{ratingText(member.ratings[category])}</small>
        </>
      ),
      action: (
        <Button
          label={t('rounds.leave-out', member)}
          icon={X}
          look="icon"
          onClick={() => onChange(without(seats, member))}
        />
      ),
    };
  const swap = (...places: Place[]): void => {
    const [one, other] = places.map(({ index, color }) => seats[2 * index + COLORS.indexOf(color)]);
    if (one && other) onChange(swapped(seats, one, other));
  };
  return (
    <div class="stack">
      <div class="pair wide">
        <GroupChoice groups={groups} none={t('rounds.choose-group')} value={group} onChange={take} />
        <MemberPicker
          label={t('rounds.add-player')}
          without={seats.map(({ id }) => id)}
          onPick={(member) => onChange([...seats, member])}
        />
      </div>
      <Problem text={attempt.problem} />
      {seats.length > 0 && (
        <>
          <div class="row">
            <Button label={t('rounds.at-random')} icon={Shuffle} onClick={() => onChange(shuffled(seats))} />
            <Button
              label={t('rounds.by-rating')}
              icon={ArrowDownWideNarrow}
              onClick={() => onChange(byRating(seats, ({ ratings }) => ratings[category].rating))}
            />
          </div>
          <Seats
            boards={boardsOf(seats).map(([white, black]) => ({ white: seatOf(white), black: seatOf(black) }))}
            onSwap={swap}
          />
          <small>{t('tournament.swap-note')}</small>
        </>
      )}
    </div>
  );
}
