// Every setting of a bot, for those who want to shape their own.

import type { VNode } from 'preact';
import { locale, t } from '../language/translate.ts';
import { Segments, Slider, Switch, stopsFrom } from '../ui/controls.tsx';
import { type Bot, linesAt, MAX_SKILL, type Pace, type Strength } from './bot.ts';

const secondsText = (ms: number): string => t('chess.seconds', { seconds: ms / 1000 });
const percentText = (chance: number): string => chance.toLocaleString(locale.value, { style: 'percent' });
const CHANCES = stopsFrom(0, 60, 5).map((percent) => percent / 100);
const PAUSES_MS = [...stopsFrom(0, 900, 100), ...stopsFrom(1000, 15_000, 500)];

export function Tuning({ bot, onChange }: { bot: Bot; onChange: (bot: Bot) => void }): VNode {
  const { strength, pace } = bot;
  const tune = (change: Partial<Strength>): void =>
    onChange({ ...bot, name: 'Custom', strength: { ...strength, ...change } });
  const retime = (change: Partial<Pace>): void => onChange({ ...bot, pace: { ...pace, ...change } });
  // A level's depth limit would make a chosen skill or search time meaningless.
  const rate = (rating: Pick<Strength, 'skill' | 'elo'>): void =>
    tune({ ...rating, lines: linesAt(rating), depth: undefined });
  const { skill, elo } = strength;
  return (
    <div class="stack">
      <Segments
        label={t('computer.strength-by')}
        options={{ skill: t('computer.skill'), elo: t('computer.elo') }}
        value={elo ? 'elo' : 'skill'}
        onChange={(scale) => rate({ skill, elo: scale === 'elo' ? 1500 : undefined })}
      />
      <div class="pair">
        {elo ? (
          <Slider
            label={t('computer.elo')}
            stops={stopsFrom(1320, 3190, 10)}
            value={elo}
            onChange={(next) => rate({ skill, elo: next })}
          />
        ) : (
          <Slider
            label={t('computer.skill')}
            stops={stopsFrom(0, MAX_SKILL)}
            value={skill}
            onChange={(next) => rate({ skill: next })}
          />
        )}
        <Slider
          label={t('computer.oversights')}
          stops={CHANCES}
          text={percentText}
          value={strength.oversight}
          onChange={(oversight) => tune({ oversight })}
        />
        <Slider
          label={t('computer.search')}
          stops={stopsFrom(100, 5000, 100)}
          text={secondsText}
          value={strength.searchMs}
          onChange={(searchMs) => tune({ searchMs, depth: undefined })}
        />
        <Slider
          label={t('computer.memory')}
          stops={[16, 32, 64, 128]}
          text={(mb) => t('computer.megabytes', { mb })}
          value={strength.hashMb}
          onChange={(hashMb) => tune({ hashMb })}
        />
        <Slider
          label={t('computer.shortest')}
          stops={PAUSES_MS}
          text={secondsText}
          value={pace.minMs}
          onChange={(minMs) => retime({ minMs, maxMs: Math.max(minMs, pace.maxMs) })}
        />
        <Slider
          label={t('computer.longest')}
          stops={PAUSES_MS}
          text={secondsText}
          value={pace.maxMs}
          onChange={(maxMs) => retime({ maxMs, minMs: Math.min(maxMs, pace.minMs) })}
        />
        <Slider
          label={t('computer.long-pauses')}
          stops={CHANCES}
          text={percentText}
          value={pace.longChance}
          onChange={(longChance) => retime({ longChance })}
        />
        <Slider
          label={t('computer.pause-length')}
          stops={PAUSES_MS}
          text={secondsText}
          value={pace.longMs}
          onChange={(longMs) => retime({ longMs })}
        />
      </div>
      <Switch
        label={t('computer.quick-when-forced')}
        value={pace.quickWhenForced}
        onChange={(quickWhenForced) => retime({ quickWhenForced })}
      />
    </div>
  );
}
