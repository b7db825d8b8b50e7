// The languages that the page speaks. Each has a folder of catalogues beside this file.

/** Each under its own name, so that a player finds theirs whatever the page speaks now. */
export const LANGUAGES = {
  en: { name: 'English', direction: 'ltr' },
  es: { name: 'Español', direction: 'ltr' },
  de: { name: 'Deutsch', direction: 'ltr' },
  fr: { name: 'Français', direction: 'ltr' },
  ru: { name: 'Русский', direction: 'ltr' },
  ar: { name: 'العربية', direction: 'rtl' },
} as const satisfies Record<string, { name: string; direction: 'ltr' | 'rtl' }>;

export type Language = keyof typeof LANGUAGES;

const isSpoken = (language: string): language is Language => Object.hasOwn(LANGUAGES, language);

/**
 * The player's choice, or else the first of the browser's languages that the page speaks. `locale` adds the
 * browser's region, for dates and numbers. Digits are those of the board's ranks and the clocks.
 */
export function negotiate(choice: string, preferred: readonly string[]): { language: Language; locale: string } {
  // Not every tag is one that `Intl` takes: Chromium can give "en-US@posix".
  const tags = preferred.map((tag) => /^([a-z]+)(-[a-z]{2}\b)?/.exec(tag.toLowerCase()));
  const language = [choice, ...tags.map((tag) => tag?.[1] ?? '')].find(isSpoken) ?? 'en';
  return { language, locale: `${tags.find((tag) => tag?.[1] === language)?.[0] ?? language}-u-nu-latn` };
}
