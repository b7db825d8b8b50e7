// The server's limits on text, checked before a form is sent. Each check returns what to send, or throws a Refusal.
import { t } from '../language/translate.ts';
import { Refusal } from './refusal.ts';

export function checkLength(field: string, text: string, least: number, most: number): string {
  const { length } = [...text];
  if (length < least) throw new Refusal(length ? t('ui.too-short', { least }) : t('ui.required'), field);
  if (length > most) throw new Refusal(t('ui.too-long', { most, length }), field);
  return text;
}

export const checkLine = (field: string, text: string, least: number, most: number): string =>
  checkLength(field, text.trim().replace(/\s+/g, ' ').normalize(), least, most);

export function checkName(field: string, text: string, most = 60): string {
  const name = checkLine(field, text, 2, most);
  // A browser would resolve it as a step up in a path.
  if (name === '..') throw new Refusal(t('ui.no-name'), field);
  return name;
}

export const checkNewPassword = (field: string, text: string): string => checkLength(field, text, 8, 1024);

/** A name that a player picks is shorter than one that an organiser may give. */
export const checkChosenName = (field: string, text: string): string => checkName(field, text, 30);
