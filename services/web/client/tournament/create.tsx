// The form that makes a tournament.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request } from '../api/http.ts';
import { spanText } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { modes } from '../lobby/pairing.tsx';
import { RangePicker } from '../lobby/rating-range.tsx';
import { delayText } from '../online/sides.tsx';
import { GroupChoice, useGroups } from '../player/groups.tsx';
import { navigate } from '../shell/location.ts';
import { ClockSliders } from '../ui/clock-picker.tsx';
import { Button, Form, Problem, Segments, Select, Slider, Switch, TextField } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useDraft } from '../ui/draft.ts';
import { useAttempt } from '../ui/lifetime.ts';
import { VariantPicker } from '../ui/variant-picker.tsx';
import { BLANK, hasTieBreaks, isOverTheBoard, requestOf } from './draft.ts';
import { pageOf, type Tournament } from './read.ts';
import { StartField } from './start-field.tsx';
import { SYSTEMS, systemName, TIE_BREAKS, tieBreakName } from './words.ts';

const DURATIONS_S = [1, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360, 720, 1440].map((minutes) => minutes * 60);
const WAITS_S = [10, 30, 60, 120, 300, 600, 900, 1800, 3600];

/** One list for each tie-break, in their order, and one more to add another. */
function TieBreaks({ value, onChange }: { value: string[]; onChange: (codes: string[]) => void }): VNode {
  const list = (code: string, index: number): VNode => {
    const free = TIE_BREAKS.filter((each) => each === code || !value.includes(each));
    const none = value.length ? t('lobby.no-delay') : t('tournament.usual-tie-breaks');
    return (
      <Select
        key={index}
        label={t('tournament.tie-break', { number: index + 1 })}
        options={{ '': none, ...Object.fromEntries(free.map((each) => [each, tieBreakName(each)])) }}
        value={code}
        onChange={(next: string) => onChange(value.toSpliced(index, 1, next).filter(Boolean))}
      />
    );
  };
  return <div class="pair wide">{[...value, ''].slice(0, TIE_BREAKS.length).map(list)}</div>;
}

export function CreateDialog({ onClose }: Closable): VNode {
  const [draft, bind] = useDraft(BLANK);
  const attempt = useAttempt('name', 'rounds', 'home', 'away', 'starts_at_ms', 'entry_code');
  const [isUnfolded, setUnfolded] = useState(false);
  const groups = useGroups();
  const { system } = draft;
  const isArena = system === 'arena';
  const isOnline = !isOverTheBoard(draft);
  const create = async (): Promise<void> =>
    navigate(pageOf(await request<Tournament>('POST', '/tournaments', requestOf(draft, Date.now()))));
  return (
    <Dialog title={t('tournament.new')} onClose={onClose}>
      <Form class="stack long" onSubmit={() => attempt.run(create)}>
        <TextField label={t('tournament.name')} {...bind('name')} problem={attempt.at.name} />
        <div class="stack tight">
          <Select
            label={t('tournament.system')}
            options={Object.fromEntries(SYSTEMS.map((each) => [each, systemName(each)]))}
            {...bind('system')}
          />
          <small>{t(`tournament.about.${system}`)}</small>
        </div>
        {system === 'team_match' && (
          <div class="pair">
            <TextField label={t('tournament.team-n', { number: 1 })} {...bind('home')} problem={attempt.at.home} />
            <TextField label={t('tournament.team-n', { number: 2 })} {...bind('away')} problem={attempt.at.away} />
          </div>
        )}
        {(system === 'swiss' || system === 'team_match') && (
          <TextField
            label={t('tournament.rounds')}
            {...bind(system === 'swiss' ? 'rounds' : 'matchRounds')}
            problem={attempt.at.rounds}
          />
        )}
        {system === 'round_robin' && <Switch label={t('tournament.double')} {...bind('double')} />}
        {isArena ? (
          <Slider
            label={t('tournament.duration')}
            stops={DURATIONS_S}
            text={(seconds) => spanText(seconds * 1000, 'short')}
            {...bind('duration_s')}
          />
        ) : (
          <Switch label={t('tournament.over-the-board')} {...bind('over_the_board')} />
        )}
        {isOnline && <ClockSliders {...bind('time_control')} />}
        <GroupChoice
          groups={groups.value?.groups}
          label={t('tournament.open-to')}
          none={t('player.anyone')}
          {...bind('group')}
        />
        <StartField {...bind('startsAt')} note={t('tournament.start-blank')} problem={attempt.at.starts_at_ms} />
        {draft.startsAt && <Switch label={t('tournament.weekly')} {...bind('repeat_weekly')} />}
        <details
          open={isUnfolded || !!attempt.at.entry_code}
          onToggle={(event) => setUnfolded(event.currentTarget.open)}
        >
          <summary>{t('lobby.more')}</summary>
          <div class="stack">
            <VariantPicker {...bind('variant')} />
            {isOnline && <Segments label={t('lobby.mode')} options={modes()} {...bind('mode')} />}
            <RangePicker {...bind('range')} />
            <TextField
              label={t('tournament.code')}
              placeholder={t('tournament.code-blank')}
              {...bind('entry_code')}
              problem={attempt.at.entry_code}
            />
            {!isArena && (
              <Slider
                label={t('tournament.between-rounds')}
                stops={[0, ...WAITS_S]}
                text={(seconds) => (seconds ? delayText(seconds) : t('tournament.by-hand'))}
                {...bind('pause_s')}
              />
            )}
            {isOnline && (
              <>
                <Slider
                  label={t('tournament.no-show')}
                  stops={WAITS_S}
                  text={delayText}
                  {...bind('no_show_s')}
                  value={draft.no_show_s ?? (isArena ? 30 : 120)}
                />
                <Slider
                  label={t('lobby.delay')}
                  stops={[0, ...WAITS_S]}
                  text={(seconds) => (seconds ? delayText(seconds) : t('lobby.no-delay'))}
                  {...bind('broadcast_delay_s')}
                />
              </>
            )}
            {hasTieBreaks(draft) && <TieBreaks {...bind('tie_breaks')} />}
            <div>
              {!isArena && <Switch label={t('tournament.needs-check-in')} {...bind('check_in')} />}
              {system === 'swiss' && <Switch label={t('tournament.accelerated')} {...bind('accelerated')} />}
              {isOnline && <Switch label={t('tournament.simultaneous')} {...bind('simultaneous')} />}
            </div>
          </div>
        </details>
        <Problem text={attempt.problem} />
        <Button label={t('tournament.create')} look="primary" disabled={attempt.busy} />
      </Form>
    </Dialog>
  );
}
