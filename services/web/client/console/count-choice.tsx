// Chooses among the usual numbers, such as of days.
import type { VNode } from 'preact';
import { DAY_MS, spanText } from '../chess/clock.ts';
import { Select } from '../ui/controls.tsx';

export const daysText = (days: number): string => spanText(days * DAY_MS);

interface Props {
  label: string;
  counts: number[];
  text: (count: number) => string;
  /** What null is called, if it can be chosen. */
  none?: string;
  /** It is on offer even if it is no usual one. */
  value: number | null | undefined;
  onChange: (count: number | null) => void;
}

export function CountChoice({ label, counts, text, none, value, onChange }: Props): VNode {
  // An object keeps whole numbers in rising order, before its other keys.
  const options = Object.fromEntries([...counts, ...(value ? [value] : [])].map((count) => [count, text(count)]));
  return (
    <Select
      label={label}
      options={{ ...options, ...(none && { none }) }}
      value={String(value ?? 'none')}
      onChange={(key: string) => onChange(Number(key) || null)}
    />
  );
}
