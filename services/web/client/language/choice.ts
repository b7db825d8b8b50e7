// Fetches the one language that is wanted, and turns the page to its direction.
import catalogues from 'virtual:catalogues';
import { computed } from '@preact/signals';
import { notify } from '../shell/notices.ts';
import { settings } from '../shell/settings.ts';
import { LANGUAGES, negotiate } from './languages.ts';
import { spoken, t } from './translate.ts';

const choice = computed(() => settings.value.language);
let partCount = 1;

async function speak(): Promise<void> {
  const [wanted, count] = [choice.peek(), partCount];
  const { language, locale } = negotiate(wanted, navigator.languages);
  const parts = await Promise.all(catalogues[language].slice(0, count).map(async (fetch) => (await fetch()).default));
  if (wanted !== choice.peek() || count !== partCount) return speak();
  spoken.value = { locale, catalogue: Object.assign({}, ...parts) };
  Object.assign(document.documentElement, { lang: language, dir: LANGUAGES[language].direction });
}

/** Adds the words of the screens that are fetched later. */
export function speakFully(upTo: 'later' | 'console' = 'later'): Promise<void> {
  partCount = Math.max(partCount, upTo === 'console' ? 3 : 2);
  return speak();
}

/** Resolves once there are words to show. */
export async function followLanguage(): Promise<void> {
  await speak();
  choice.subscribe(() => void speak().catch(() => notify(t('shell.language-failed'))));
}
