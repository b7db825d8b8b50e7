// The set phrases that a site may limit its chat to. They travel in English, and are shown in the reader's language.
import { t } from '../language/translate.ts';
import { site } from '../shell/site.ts';

const PHRASES = new Map([
  ['Hello!', 'hello'],
  ['Good luck!', 'luck'],
  ['Have fun!', 'fun'],
  ['Nice move!', 'move'],
  ['Oops!', 'oops'],
  ['Well played!', 'played'],
  ['Good game!', 'game'],
  ['Thank you!', 'thanks'],
] as const);

/** What a player has typed stays as it is. */
export function chatText(text: string): string {
  const phrase = site.value.phrases && PHRASES.get(text as never);
  return phrase ? t(`online.phrase-${phrase}`) : text;
}
