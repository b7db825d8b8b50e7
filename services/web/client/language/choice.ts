// Fetches the one language that is wanted, and turns the page to its direction.
import catalogues from 'virtual:catalogues';
import { computed } from '@preact/signals';
import { notify } from '../shell/notices.ts';
import { settings } from '../shell/settings.ts';
import { LANGUAGES, negotiate } from './languages.ts';
import { spoken, t } from './translate.ts';

const choice = computed(() => settings.value.language);

async function speak(wanted: string): Promise<void> {
  const { language, locale } = negotiate(wanted, navigator.languages);
  const catalogue = (await catalogues[language]()).default;
  if (wanted !== choice.peek()) return;
  spoken.value = { locale, catalogue };
  Object.assign(document.documentElement, { lang: language, dir: LANGUAGES[language].direction });
}

/** Resolves once there are words to show. */
export async function followLanguage(): Promise<void> {
  await speak(choice.peek());
  choice.subscribe((wanted) => void speak(wanted).catch(() => notify(t('shell.language-failed'))));
}
