// Renders the icon as the bitmaps that home screens need.
import { readFile } from 'node:fs/promises';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import type { Plugin } from 'vite';

export function icons(): Plugin {
  return {
    name: 'icons',
    async generateBundle() {
      await initWasm(readFile('node_modules/@resvg/resvg-wasm/index_bg.wasm'));
      // A home screen cuts its own shape out of a full square.
      const square = (await readFile('public/icon.svg', 'utf8')).replace(/ rx="\d+"/, '');
      for (const size of [180, 192, 512]) {
        const source = new Resvg(square, { fitTo: { mode: 'width', value: size } }).render().asPng();
        this.emitFile({ type: 'asset', fileName: `icon-${size}.png`, source });
      }
    },
  };
}
