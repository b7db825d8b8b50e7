// Reads the catalogues in `client/language`, and makes the module `virtual:catalogues`, which fetches one language.
// A language comes in parts, so that the game page does not pay for later screens, nor any player for the console.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createLiteralElement, type MessageFormatElement, parse, TYPE } from '@formatjs/icu-messageformat-parser';
import type { Plugin } from 'vite';
import { LANGUAGES, type Language } from '../client/language/languages.ts';

export const FOLDER = join(import.meta.dirname, '../client/language');
const ID = 'virtual:catalogues';
/** The catalogues that the first script uses. */
const FIRST = 'board chess error lobby online shell table ui watch'.split(' ');
/** Those that only the console uses. */
const CONSOLE = 'admin console members moderation rounds'.split(' ');
/** A page that has one part has all before it. */
const PARTS = ['first', 'later', 'console'];
const NO_PARSER = [
  { find: /^@formatjs\/icu-messageformat-parser$/, replacement: '@formatjs/icu-messageformat-parser/no-parser.js' },
];

export type Message = MessageFormatElement[];
export type ArgumentKind = 'value' | 'choice' | 'number' | 'tag';

const filesOf = (language: string): string[] =>
  readdirSync(join(FOLDER, language)).map((name) => join(FOLDER, language, name));

/** By key: the file's name, a dot, and the name in the file. */
export function readCatalogue(language: string): Map<string, Message> {
  const messages = new Map<string, Message>();
  for (const file of filesOf(language)) {
    for (const [name, text] of Object.entries<string>(JSON.parse(readFileSync(file, 'utf8')))) {
      try {
        messages.set(`${basename(file, '.json')}.${name}`, parse(text));
      } catch (cause) {
        throw new Error(`${file}: "${name}" is no ICU message: ${cause}`);
      }
    }
  }
  return messages;
}

function branchesOf(element: MessageFormatElement): Message[] {
  if ('options' in element) return Object.values(element.options).map((option) => option.value);
  return 'children' in element ? [element.children] : [];
}

export const elementsOf = (message: Message): Message =>
  message.flatMap((element) => [element, ...branchesOf(element).flatMap(elementsOf)]);

export function argumentsOf(message: Message): Map<string, ArgumentKind> {
  const kinds = new Map<string, ArgumentKind>();
  for (const element of elementsOf(message)) {
    if (element.type === TYPE.literal || element.type === TYPE.pound) continue;
    if (element.type === TYPE.argument) kinds.set(element.value, kinds.get(element.value) ?? 'value');
    else if (element.type === TYPE.select) kinds.set(element.value, 'choice');
    else kinds.set(element.value, element.type === TYPE.tag ? 'tag' : 'number');
  }
  return kinds;
}

/** In right-to-left text, "5+3", "Nf3+" or a name must keep a direction of its own. */
function isolateArguments(message: Message): void {
  for (const branch of message.flatMap(branchesOf)) isolateArguments(branch);
  const isolated = message.flatMap<MessageFormatElement>((element) =>
    element.type === TYPE.argument
      ? [createLiteralElement('\u2068'), element, createLiteralElement('\u2069')]
      : element,
  );
  message.splice(0, message.length, ...isolated);
}

function partOf(key: string): string {
  const [file = ''] = key.split('.');
  return FIRST.includes(file) ? 'first' : CONSOLE.includes(file) ? 'console' : 'later';
}

function compile(language: Language, part: string): string {
  const entries = [...readCatalogue(language)]
    .filter(([key]) => partOf(key) === part)
    .map(([key, message]) => {
      if (LANGUAGES[language].direction === 'rtl') isolateArguments(message);
      const [first] = message;
      return [key, message.length === 1 && first?.type === TYPE.literal ? first.value : message];
    });
  return `export default ${JSON.stringify(Object.fromEntries(entries))}`;
}

export function catalogues(): Plugin {
  return {
    name: 'catalogues',
    // The messages come parsed, so the page needs no parser.
    config: (_, { command }) => (command === 'build' ? { resolve: { alias: NO_PARSER } } : null),
    resolveId: (id) => (id.startsWith(ID) ? `\0${id}` : null),
    load(id) {
      if (!id.startsWith(`\0${ID}`)) return null;
      const [, language, part] = id.split(/[/-]/) as [string, Language?, string?];
      if (!part || !language) {
        const parts = (each: string): string[] => PARTS.map((name) => `() => import("${ID}/${each}-${name}")`);
        return `export default {${Object.keys(LANGUAGES).map((each) => `"${each}": [${parts(each)}]`)}}`;
      }
      for (const file of filesOf(language)) this.addWatchFile(file);
      return compile(language, part);
    },
    renderChunk(code, { isEntry, name }) {
      const fetched = PARTS.slice(0, isEntry || name === 'index' ? 1 : name === 'console' ? 3 : 2);
      const lacking = filesOf('en')
        .map((file) => basename(file, '.json'))
        .filter((file) => !fetched.includes(partOf(file)));
      const used = lacking.find((file) => new RegExp(`\\(["\`]${file}\\.`).test(code));
      if (used) this.error(`The script "${name}" uses ${used}.json, which comes later. See build/catalogues.ts.`);
    },
  };
}
