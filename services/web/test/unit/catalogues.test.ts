// Keeps the catalogues whole. That a key exists, and gets its arguments, is the compiler's to check.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TYPE } from '@formatjs/icu-messageformat-parser';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { argumentsOf, elementsOf, FOLDER, type Message, readCatalogue } from '../../build/catalogues.ts';
import { LANGUAGES } from '../../client/language/languages.ts';
import { must } from '../must.ts';

const CLIENT = join(FOLDER, '..');
const english = readCatalogue('en');
const files = readdirSync(CLIENT, { recursive: true, encoding: 'utf8' })
  .filter((name) => /(?<!\.d)\.tsx?$/.test(name))
  .map((name) => join(CLIENT, name));
const { config } = ts.readConfigFile(join(CLIENT, '../tsconfig.json'), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, CLIENT);
const program = ts.createProgram(files, { ...options, types: [] });
const checker = program.getTypeChecker();

const nodesOf = (node: ts.Node): ts.Node[] => [node, ...node.getChildren().flatMap(nodesOf)];
const nodes = files.flatMap((file) => nodesOf(must(program.getSourceFile(file))));

test('every message is used', () => {
  // A key is written whole, or as a template, of which the compiler knows every value.
  const keysOf = (node: ts.Node): string[] => {
    if (ts.isStringLiteral(node)) return [node.text];
    if (!ts.isTemplateExpression(node) || !/^[a-z]+\./.test(node.head.text)) return [];
    const type = checker.getTypeAtLocation(node);
    return (type.isUnion() ? type.types : [type]).flatMap((each) => (each.isStringLiteral() ? each.value : []));
  };
  const used = new Set(nodes.flatMap(keysOf));
  expect([...english.keys()].filter((key) => !used.has(key))).toEqual([]);
});

/** The properties through which the page's controls show or speak a text. */
const SHOWN = /^(alt|answer|aria-label|aria-valuetext|detail|label|note|placeholder|question|text|title|why)$/;
const SAME_EVERYWHERE = /Stockfish|PGN|FEN|[KQRBN][a-h][1-8]/g;

test('no screen has words of its own', () => {
  const isShown = ({ parent }: ts.Node): boolean => {
    if (ts.isJsxAttribute(parent)) return SHOWN.test(parent.name.getText());
    if (ts.isCallExpression(parent)) return /^(notify|announce|useTitle)$/.test(parent.expression.getText());
    if (ts.isJsxElement(parent) || ts.isJsxFragment(parent)) return true;
    const passesOn = [ts.isJsxExpression, ts.isConditionalExpression, ts.isTemplateExpression, ts.isTemplateSpan];
    return passesOn.some((is) => is(parent)) && isShown(parent);
  };
  const found = nodes
    .filter((node) => ts.isJsxText(node) || ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))
    // An address or markup is not words.
    .filter((node) => /^[^/<"]*\p{L}{2}/u.test(node.text.replace(SAME_EVERYWHERE, '')) && isShown(node));
  expect(found.map((node) => `${node.getSourceFile().fileName}: ${node.text.trim()}`)).toEqual([]);
});

describe.each(Object.keys(LANGUAGES))('%s', (language) => {
  const catalogue = readCatalogue(language);

  test('has every English message, and no other', () => {
    expect([...english.keys()].filter((key) => !catalogue.has(key))).toEqual([]);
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
