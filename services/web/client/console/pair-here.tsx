// Picks a round's players, and seats them: at random, by rating or by hand.
import { ArrowDownWideNarrow, Shuffle, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sideName } from '../chess/result.ts';
import { t } from '../language/translate.ts';
import { GroupChoice, useGroups } from '../player/groups.tsx';
import { type Category, ratingText } from '../player/ratings.ts';
import { announce } from '../shell/notices.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { listMembers, type Member, MemberPicker } from './member.tsx';
import { boardsOf, byRating, shuffled, swapped, without } from './pairs.ts';

/** Each board has White, and Black unless it is a bye. */
export const Boards = ({ boards }: { boards: VNode[][] }): VNode => (
  <table class="boards">
    <thead>
      <tr>
        <th>#</th>
        <th>{sideName('white')}</th>
        <th>{sideName('black')}</th>
      </tr>
    </thead>
    <tbody>
      {boards.map(([white, black], index) => (
        <tr key={index}>
          <td>{black ? index + 1 : '–'}</td>
          <td>{white}</td>
          <td>{black ?? <span class="soft">{t('tournament.bye')}</span>}</td>
        </tr>
      ))}
    </tbody>
  </table>
);

interface Props {
  seats: Member[];
  category: Category;
  onChange: (seats: Member[]) => void;
}

export function PairHere({ seats, category, onChange }: Props): VNode {
  const groups = useGroups().value?.groups;
  const [group, setGroup] = useState('');
  const [held, hold] = useState<Member | undefined>(undefined);
  const attempt = useAttempt();
  const seat = (next: Member[]): void => {
    hold(undefined);
    onChange(next);
  };
  const take = (chosen: string): void =>
    attempt.run(async () => {
      setGroup(chosen);
      seat(chosen ? shuffled((await listMembers({ group: chosen })).members.filter(({ banned }) => !banned)) : []);
    });
  const press = (member: Member): void => {
    hold(held ? undefined : member);
    if (!held || held === member) return;
    onChange(swapped(seats, held, member));
    announce(t('tournament.swapped', { one: held.name, other: member.name }));
  };
  const seated = (member: Member): VNode => (
    <div class="seat">
      <button type="button" class="button" aria-pressed={member === held} onClick={() => press(member)}>
        <bdi>{member.name}</bdi> <small dir="ltr">{ratingText(member.ratings[category])}</small>
      </button>
      <Button label={t('rounds.leave-out', member)} icon={X} look="icon" onClick={() => seat(without(seats, member))} />
    </div>
  );
  return (
    <div class="stack">
      <div class="pair wide">
        <GroupChoice groups={groups} none={t('rounds.choose-group')} value={group} onChange={take} />
        <MemberPicker
          label={t('rounds.add-player')}
          without={seats.map(({ id }) => id)}
          onPick={(member) => seat([...seats, member])}
        />
      </div>
      <Problem text={attempt.problem} />
      {seats.length > 0 && (
        <>
          <div class="row">
            <Button label={t('rounds.at-random')} icon={Shuffle} onClick={() => seat(shuffled(seats))} />
            <Button
              label={t('rounds.by-rating')}
              icon={ArrowDownWideNarrow}
              onClick={() => seat(byRating(seats, ({ ratings }) => ratings[category].rating))}
            />
          </div>
          <Boards boards={boardsOf(seats.map(seated))} />
          <small>{t('tournament.swap-note')}</small>
        </>
      )}
    </div>
  );
}
