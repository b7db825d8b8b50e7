// The arbiter's list of players: adds them, checks them in, and opens each one's entry.
import { Pencil } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { hasRole } from '../account/own.ts';
import { checkLine } from '../api/checks.ts';
import { get, request } from '../api/http.ts';
import { ApiError, blame, Refusal } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { locale, t } from '../language/translate.ts';
import { pointsText } from '../online/score.ts';
import { announce } from '../shell/notices.ts';
import { Button, Form, Problem, Select, Switch, TextField } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { useSettled, useSteady } from '../ui/settled.ts';
import { checkRating, MAX_LABEL } from './draft.ts';
import { changeEntrant, EntrantDialog } from './entrant-dialog.tsx';
import { teamOptions } from './entry.tsx';
import { type Row, routeOf, type Shown, useAction } from './read.ts';
import { Entrant } from './standings.tsx';

/** An organiser may search the members, and so is offered their names while typing. */
function MemberNames({ id, typed }: { id: string; typed: string }): VNode {
  const search = useSettled(typed.trim());
  const find = async () =>
    search && hasRole('organiser')
      ? (await get<Api['MemberPage']>(`/console/members?${new URLSearchParams({ search })}`)).members
      : [];
  const members = useSteady(useLoaded(search, find)).value;
  return (
    <datalist id={id}>
      {members?.map(({ name }) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

function AddPlayer({ tournament, onChange }: Shown): VNode {
  const [name, setName] = useState('');
  const [rating, setRating] = useState('');
  const [team, setTeam] = useState(tournament.teams[0]?.name);
  const fields = useRef<HTMLDivElement>(null);
  const list = useId();
  const attempt = useAttempt('name', 'rating');
  const add = async (): Promise<void> => {
    const body = { name: checkLine('name', name, 1, MAX_LABEL), rating: checkRating(rating), team };
    await request('POST', `${routeOf(tournament)}/entrants`, body)
      .catch((error) => {
        // The usual words for it speak of a challenge.
        const isStranger = error instanceof ApiError && error.reason === 'friends_only';
        throw isStranger ? new Refusal(t('tournament.friends-only'), 'name') : error;
      })
      .catch(blame('name', 'no_such_player', 'name_taken', 'player_unavailable', 'opponent_is_guest'));
    announce(t('tournament.added', body));
    // A quick typist is at the next name already.
    setName((typed) => (typed === name ? '' : typed));
    setRating((typed) => (typed === rating ? '' : typed));
    fields.current?.querySelector('input')?.focus();
    onChange();
  };
  return (
    <Form class="stack tight" onSubmit={() => attempt.run(add)}>
      <div class="add-player" ref={fields}>
        <TextField
          label={t('tournament.player-name')}
          list={list}
          value={name}
          onChange={setName}
          problem={attempt.at.name}
        />
        <MemberNames id={list} typed={name} />
        {tournament.over_the_board && (
          <TextField label={t('lobby.rating')} value={rating} onChange={setRating} problem={attempt.at.rating} />
        )}
        {team && (
          <Select label={t('tournament.team')} options={teamOptions(tournament)} value={team} onChange={setTeam} />
        )}
        <Button label={t('tournament.add')} disabled={attempt.busy} />
      </div>
      <Problem text={attempt.problem} />
    </Form>
  );
}

export function Entrants({ tournament, onChange }: Shown): VNode {
  const [opened, open] = useState<number | undefined>(undefined);
  const { act } = useAction(onChange);
  const rows = tournament.standings.toSorted((a, b) => a.name.localeCompare(b.name, locale.value));
  const edited = rows.find((row) => row.entrant === opened);
  const item = (row: Row): VNode => (
    <li key={row.entrant} class="entry">
      <div>
        <Entrant tournament={tournament} row={row} />
        {row.byes.map(({ round, points }) => (
          <small key={round}>{t('tournament.bye-in', { round, points: pointsText(points) })}</small>
        ))}
      </div>
      {tournament.check_in && (
        <fieldset class="field" aria-label={row.name}>
          <Switch
            label={t('tournament.checked-in')}
            value={row.checked_in}
            onChange={(checked_in) => act(() => changeEntrant(tournament, row, { checked_in }))}
          />
        </fieldset>
      )}
      <Button label={t('tournament.edit', row)} icon={Pencil} look="icon" onClick={() => open(row.entrant)} />
    </li>
  );
  return (
    <>
      {tournament.takes_entries && <AddPlayer tournament={tournament} onChange={onChange} />}
      <ul class="entries">{rows.map(item)}</ul>
      {edited && (
        <EntrantDialog tournament={tournament} row={edited} onChange={onChange} onClose={() => open(undefined)} />
      )}
    </>
  );
}
