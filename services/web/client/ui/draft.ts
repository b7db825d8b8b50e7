// A form's fields as one piece of state.
import { useState } from 'preact/hooks';

export type Bind<Draft> = <Key extends keyof Draft>(
  key: Key,
) => { value: Draft[Key]; onChange: (value: Draft[Key]) => void };

/** Gives the fields, and the way to tie a control to one of them. */
export function useDraft<Draft extends object>(blank: Draft): [Draft, Bind<Draft>] {
  const [draft, setDraft] = useState(blank);
  return [draft, (key) => ({ value: draft[key], onChange: (value) => setDraft((old) => ({ ...old, [key]: value })) })];
}
