// Every setting of a bot, for those who want to shape their own.
import type { VNode } from 'preact';
import { Segments, Slider, Switch, stopsFrom } from '../ui/controls.tsx';
import { type Bot, linesAt, MAX_SKILL, type Pace, type Strength } from './bot.ts';

const secondsText = (ms: number): string => `${ms / 1000} s`;
const percentText = (chance: number): string => `${Math.round(chance * 100)}%`;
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
        label="Strength by"
        options={{ skill: 'Skill', elo: 'Elo' }}
        value={elo ? 'elo' : 'skill'}
        onChange={(scale) => rate({ skill, elo: scale === 'elo' ? 1500 : undefined })}
      />
      <div class="pair">
        {elo ? (
          <Slider
            label="Elo"
            stops={stopsFrom(1320, 3190, 10)}
            value={elo}
            onChange={(next) => rate({ skill, elo: next })}
          />
        ) : (
          <Slider
            label="Skill"
            stops={stopsFrom(0, MAX_SKILL)}
            value={skill}
            onChange={(next) => rate({ skill: next })}
          />
        )}
        <Slider
          label="Oversights"
          stops={CHANCES}
          text={percentText}
          value={strength.oversight}
          onChange={(oversight) => tune({ oversight })}
        />
        <Slider
          label="Search"
          stops={stopsFrom(100, 5000, 100)}
          text={secondsText}
          value={strength.searchMs}
          onChange={(searchMs) => tune({ searchMs, depth: undefined })}
        />
        <Slider
          label="Memory"
          stops={[16, 32, 64, 128]}
          text={(mb) => `${mb} MB`}
          value={strength.hashMb}
          onChange={(hashMb) => tune({ hashMb })}
        />
        <Slider
          label="Shortest reply"
          stops={PAUSES_MS}
          text={secondsText}
          value={pace.minMs}
          onChange={(minMs) => retime({ minMs, maxMs: Math.max(minMs, pace.maxMs) })}
        />
        <Slider
          label="Longest reply"
          stops={PAUSES_MS}
          text={secondsText}
          value={pace.maxMs}
          onChange={(maxMs) => retime({ maxMs, minMs: Math.min(maxMs, pace.minMs) })}
        />
        <Slider
          label="Long pauses"
          stops={CHANCES}
          text={percentText}
          value={pace.longChance}
          onChange={(longChance) => retime({ longChance })}
        />
        <Slider
          label="Their length"
          stops={PAUSES_MS}
          text={secondsText}
          value={pace.longMs}
          onChange={(longMs) => retime({ longMs })}
        />
      </div>
      <Switch
        label="Reply faster when only one move is legal"
        value={pace.quickWhenForced}
        onChange={(quickWhenForced) => retime({ quickWhenForced })}
      />
    </div>
  );
}
