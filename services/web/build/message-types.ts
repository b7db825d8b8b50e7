// Writes `client/language/messages.d.ts`: each English message's key and arguments. Usage: npm run types
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ArgumentKind, argumentsOf, FOLDER, readCatalogue } from './catalogues.ts';

const TYPES: Record<ArgumentKind, string> = {
  value: 'Value',
  choice: 'string | boolean',
  number: 'number',
  tag: '(content: Value[]) => Value',
};

const lines = [...readCatalogue('en')].map(([key, message]) => {
  const fields = [...argumentsOf(message)].map(([name, kind]) => `${name}: ${TYPES[kind]}`);
  return `  '${key}': { ${fields.join('; ')} };\n`;
});
writeFileSync(join(FOLDER, 'messages.d.ts'), `export interface Messages<Value> {\n${lines.join('')}}\n`);
