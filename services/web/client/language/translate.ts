// Every text that a player reads or hears. `messages.d.ts` is generated from the English catalogues, so the compiler
// checks each key and its arguments. A component that shows a text follows a change of language by itself; a
// module's constant would not.
import type { MessageFormatElement } from '@formatjs/icu-messageformat-parser';
import { computed, signal } from '@preact/signals';
import { IntlMessageFormat } from 'intl-messageformat';
import type { ComponentChild, ComponentChildren } from 'preact';
import type { Messages } from './messages.d.ts';

export type MessageKey = keyof Messages<never>;

/** Parsed at build time. A message without arguments is its text. */
export type Catalogue = Record<string, string | MessageFormatElement[]>;

type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** Where the key is one of several, what any of them needs. */
type Arguments<Key extends MessageKey, Value> =
  object extends AllOf<Messages<Value>[Key]> ? [values?: object] : [values: AllOf<Messages<Value>[Key]>];

export const spoken = signal<{ locale: string; catalogue: Catalogue }>({ locale: 'en', catalogue: {} });

/** For `Intl`. */
export const locale = computed(() => spoken.value.locale);

const formats = new WeakMap<MessageFormatElement[], IntlMessageFormat>();

function format(key: MessageKey, values: unknown): unknown {
  const message = spoken.value.catalogue[key] ?? key;
  if (typeof message === 'string') return message;
  const known = formats.get(message) ?? new IntlMessageFormat(message, locale.value);
  formats.set(message, known);
  return known.format(values as Record<string, unknown>);
}

export const isMessage = (key: string): boolean => key in spoken.value.catalogue;

export const t = <Key extends MessageKey>(key: Key, ...[values]: Arguments<Key, string | number>): string =>
  format(key, values) as string;

/** For a message with elements in it: an argument may be one, and each `<tag>` is a function of its content. */
export const rich = <Key extends MessageKey>(
  key: Key,
  ...[values]: Arguments<Key, ComponentChild>
): ComponentChildren => format(key, values) as ComponentChildren;

export const dateText = (ms: number): string => new Date(ms).toLocaleDateString(locale.value, { dateStyle: 'medium' });

export const momentText = (ms: number): string =>
  new Date(ms).toLocaleString(locale.value, { dateStyle: 'medium', timeStyle: 'short' });

export const listText = (items: readonly string[]): string => new Intl.ListFormat(locale.value).format(items);
