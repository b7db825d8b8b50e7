// Chooses a time control.
import type { VNode } from 'preact';
import type { TimeControl } from '../api/types.ts';
import { timeControl } from '../chess/clock.ts';
import { locale, t } from '../language/translate.ts';
import { Segments, Slider, stopsFrom } from './controls.tsx';

const MINUTES = [0.25, 0.5, 1, 1.5, ...stopsFrom(2, 15), 20, 25, 30, 45, 60, 90, 120, 180];
const INCREMENTS_S = [...stopsFrom(0, 10), 12, 15, 20, 25, 30, 45, 60, 90, 120, 180];

interface Props<T> {
  value: T;
  onChange: (control: T) => void;
}

export function ClockSliders({ value, onChange }: Props<TimeControl>): VNode {
  const minutes = value.base_ms / 60_000;
  const incrementS = value.increment_ms / 1000;
  return (
    <div class="pair">
      <Slider
        label={t('ui.minutes-each')}
        stops={MINUTES}
        value={minutes}
        text={(count) => count.toLocaleString(locale.value)}
        onChange={(next) => onChange(timeControl(next, incrementS))}
      />
      <Slider
        label={t('ui.increment')}
        stops={INCREMENTS_S}
        value={incrementS}
        text={(count) => t('ui.seconds', { count })}
        onChange={(next) => onChange(timeControl(minutes, next))}
      />
    </div>
  );
}

export function ClockPicker({ value, onChange }: Props<TimeControl | null>): VNode {
  return (
    <>
      <Segments
        label={t('ui.clock')}
        options={{ none: t('ui.no-clock'), timed: t('ui.with-clock') }}
        value={value ? 'timed' : 'none'}
        onChange={(kind) => onChange(kind === 'timed' ? timeControl(10, 5) : null)}
      />
      {value && <ClockSliders value={value} onChange={onChange} />}
    </>
  );
}
