// Ships the two lite builds of Stockfish, and nothing else of its 200 MB package, under a versioned path.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

const PACKAGE = 'node_modules/stockfish';
const FILES = ['lite.js', 'lite.wasm', 'lite-single.js', 'lite-single.wasm'].map((end) => `stockfish-19-${end}`);
const { version } = JSON.parse(readFileSync(`${PACKAGE}/package.json`, 'utf8')) as { version: string };

export const ENGINE_DIR = `assets/stockfish-${version}`;

export function engine(): Plugin {
  return {
    name: 'engine',
    configureServer(server) {
      server.middlewares.use((request, _response, next) => {
        request.url = request.url?.replace(ENGINE_DIR, `${PACKAGE}/bin`);
        next();
      });
    },
    generateBundle() {
      for (const name of FILES) {
        const source = readFileSync(`${PACKAGE}/bin/${name}`);
        this.emitFile({ type: 'asset', fileName: `${ENGINE_DIR}/${name}`, source });
      }
    },
  };
}
