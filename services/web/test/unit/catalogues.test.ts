// Keeps the catalogues whole. That a key exists, and gets its arguments, is the compiler's to check.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TYPE } from '@formatjs/icu-messageformat-parser';
import { describe, expect, test } from 'vitest';
import { argumentsOf, elementsOf, FOLDER, type Message, readCatalogue } from '../../build/catalogues.ts';

const CLIENT = join(FOLDER, '..');
const english = readCatalogue('en');
const sources = readdirSync(CLIENT, { recursive: true, encoding: 'utf8' })
  .filter((name) => /(?<!\.d)\.tsx?$/.test(name))
  .map((name) => ({ name, text: readFileSync(join(CLIENT, name), 'utf8') }));

test('every message is used', () => {
  const code = sources.map(({ text }) => text).join('\n');
  // A key is written whole, or as a template that begins with its fixed part.
  const prefixes = [...code.matchAll(/`([a-z]+\.[\w.-]+)\$\{/g)].map(([, prefix]) => `${prefix}`);
  const isUsed = (key: string) => code.includes(`'${key}'`) || prefixes.some((prefix) => key.startsWith(prefix));
  expect([...english.keys()].filter((key) => !isUsed(key))).toEqual([]);
});

const folders = readdirSync(FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());

describe.each(folders.map(({ name }) => name))('%s', (language) => {
  const catalogue = readCatalogue(language);

  test('has every English message, and no other', () => {
    const areas = new Set([...catalogue.keys()].map((key) => key.split('.')[0]));
    expect([...english.keys()].filter((key) => !catalogue.has(key) && areas.has(key.split('.')[0]))).toEqual([]);
    expect([...catalogue.keys()].filter((key) => !english.has(key))).toEqual([]);
  });

  test('takes the arguments that English takes', () => {
    // One language may choose its words by an argument that another only shows.
    const signature = (message: Message) =>
      [...argumentsOf(message)].map(([name, kind]) => `${name}: ${kind === 'choice' ? 'value' : kind}`).sort();
    for (const [key, message] of catalogue)
      expect.soft(signature(message), key).toEqual(signature(english.get(key) ?? message));
  });

  test('has each of its plural forms', () => {
    const lacking = [...catalogue].flatMap(([key, message]) =>
      elementsOf(message).flatMap((element) => {
        if (element.type !== TYPE.plural) return [];
        const rules = new Intl.PluralRules(language, { type: element.pluralType });
        const counts = [...Array(120).keys()].filter((count) => !element.options[`=${count}`]);
        const forms = new Set(counts.map((count) => rules.select(count)));
        return [...forms].filter((form) => !element.options[form]).map((form) => `${key}: ${form}`);
      }),
    );
    expect(lacking).toEqual([]);
  });
});
