// Starts a round. Pairs that are picked here go to the server as a pairing list too, so both are checked alike.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { requestPatiently } from '../api/http.ts';
import type { Api, Timing } from '../api/types.ts';
import { DAY_MS, isTimed, timeControl } from '../chess/clock.ts';
import type { Variant } from '../chess/variants.ts';
import { listText, t } from '../language/translate.ts';
import { modes } from '../lobby/pairing.tsx';
import { categoryOf } from '../player/ratings.ts';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { Seats } from '../tournament/seats.tsx';
import { TimingPicker } from '../ui/clock-picker.tsx';
import { Button, Problem, Segments, Switch, TextField } from '../ui/controls.tsx';
import { useDraft } from '../ui/draft.ts';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Card, Page } from '../ui/page.tsx';
import { useSettled, useSteady } from '../ui/settled.ts';
import { VariantPicker } from '../ui/variant-picker.tsx';
import { ListFaults } from './list-faults.tsx';
import { type List, ListSource, listOf } from './list-source.tsx';
import type { Member } from './member.tsx';
import { PairHere } from './pair-here.tsx';
import { pairingList } from './pairs.ts';

const BLANK = {
  time_control: timeControl(10, 5) as Timing | null,
  variant: 'standard' as Variant,
  mode: 'casual' as Api['Mode'],
  strict: false,
  tag: '',
};

function timingQuery(timing: Timing | null): string {
  if (isTimed(timing)) return `${timing.base_ms / 60_000}+${timing.increment_ms / 1000}`;
  return timing ? `${timing.per_move_ms / DAY_MS}d` : 'untimed';
}

export function NewRoundScreen(): VNode {
  const [way, setWay] = useState<'here' | 'list'>('here');
  const [seats, setSeats] = useState<Member[]>([]);
  const [given, setGiven] = useState<List | undefined>(undefined);
  const [draft, bind] = useDraft(BLANK);
  const attempt = useAttempt('tag');
  const picked = useMemo(
    () => (seats.length > 1 ? listOf(pairingList(seats.map(({ name }) => name))) : undefined),
    [seats],
  );
  const list = way === 'here' ? picked : given;
  const { time_control, variant } = draft;
  const terms = {
    time_control: timingQuery(time_control),
    variant,
    mode: time_control ? draft.mode : 'casual',
    strict: String(draft.strict && isTimed(time_control)),
  };
  const send = ({ body }: List, more: Record<string, string>): Promise<Api['Round']> =>
    requestPatiently('POST', `/console/rounds?${new URLSearchParams({ ...terms, ...more })}`, body);
  const trial = useSteady(
    useLoaded(`${list?.id} ${useSettled(JSON.stringify(terms))}`, async () =>
      list ? send(list, { dry_run: 'true' }) : null,
    ),
  );
  const start = async (): Promise<void> => {
    if (!list) return;
    const tag = checkLine('tag', draft.tag, 0, 100);
    const { boards } = await send(list, { idempotency_key: list.id, ...(tag && { tag }) });
    navigate('/console/games');
    notify(t('rounds.started', { count: boards.length }));
  };
  const round = trial.error ? undefined : trial.value;
  return (
    <Page title={t('rounds.new')}>
      <Card
        title={t('rounds.step-pairs')}
        aside={
          <Segments
            label={t('rounds.step-pairs')}
            unlabelled
            options={{ here: t('rounds.pair-here'), list: t('rounds.from-list') }}
            value={way}
            onChange={setWay}
          />
        }
      >
        {way === 'here' ? (
          <PairHere seats={seats} category={categoryOf(draft)} onChange={setSeats} />
        ) : (
          <>
            <p class="soft">{t('rounds.list-note')}</p>
            <ListSource example={`${t('rounds.list-example')}\n…, …`} onChange={setGiven} />
            {round && (
              <Seats
                boards={[
                  ...round.boards.map(({ white, black }) => ({ white: { name: white }, black: { name: black } })),
                  ...round.byes.map((name) => ({ white: { name } })),
                ]}
              />
            )}
          </>
        )}
        {!!trial.error && <ListFaults error={trial.error} />}
      </Card>
      <Card title={t('rounds.step-terms')}>
        <div class="stack">
          <TimingPicker {...bind('time_control')} />
          <div class="pair wide">
            {time_control && <Segments label={t('lobby.mode')} options={modes()} {...bind('mode')} />}
            <VariantPicker {...bind('variant')} />
          </div>
          <TextField
            label={t('online.event')}
            placeholder={t('console.optional')}
            note={t('rounds.event-note')}
            {...bind('tag')}
            problem={attempt.at.tag}
          />
          {isTimed(time_control) && (
            <Switch label={t('rounds.strict')} note={t('rounds.strict-note')} {...bind('strict')} />
          )}
          {!!round?.already_playing?.length && (
            <p class="callout" role="status">
              {t('rounds.already-playing', { names: listText(round.already_playing) })}
            </p>
          )}
          {!!round?.not_paired?.length && (
            <p class="callout" role="status">
              {t('rounds.not-paired', { names: listText(round.not_paired) })}
            </p>
          )}
          <Problem text={attempt.problem} />
          <Button
            label={round ? t('rounds.start', { count: round.boards.length }) : t('rounds.new')}
            look="primary"
            disabled={attempt.busy || !round}
            onClick={() => attempt.run(start)}
          />
        </div>
      </Card>
    </Page>
  );
}
