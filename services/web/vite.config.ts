// How the client is built, served in development, and tested.
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig } from 'vitest/config';
import { catalogues } from './build/catalogues.ts';
import { compress } from './build/compress.ts';
import { ENGINE_DIR, engine } from './build/engine.ts';
import { icons } from './build/icons.ts';
import { LICENCES_FILE, licences } from './build/licences.ts';
import { openings } from './build/openings.ts';
import { pieces } from './build/pieces.ts';

const server = process.env.FLAGFALL_URL ?? 'http://127.0.0.1:8080';

const offline = VitePWA({
  injectRegister: false,
  manifest: {
    name: 'flagfall',
    short_name: 'flagfall',
    description: 'Play chess online, against the computer or across one table.',
    id: '/',
    display: 'standalone',
    background_color: '#f4f0e8',
    theme_color: '#3d6a4e',
    icons: [
      { src: '/icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: '/icon-512.png', sizes: '512x512', type: 'image/png' },
      { src: '/icon-512.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
  },
  // Without skipWaiting, a new version waits until every window has closed, and so never interrupts a game.
  workbox: {
    clientsClaim: true,
    inlineWorkboxRuntime: true,
    globPatterns: ['**/*.{html,js,css,svg,woff2}'],
    // Few ever open the console. Its page comes from the server too, since a stored one may name files that are gone.
    globIgnores: [`${ENGINE_DIR}/*`, 'assets/*console-*'],
    navigateFallbackDenylist: [/^\/(api|ws|admin|embed|assets|game\/export)\//, /^\/(console|setup)\b/, /\.txt$/],
    runtimeCaching: [
      {
        urlPattern: /\/assets\/stockfish-/,
        handler: 'CacheFirst',
        options: {
          cacheName: 'engine',
          // Stockfish tells its threads what they are in the address's fragment, and a stored response would replace
          // that address with its own. A copy has none.
          plugins: [{ handlerWillRespond: async ({ response }) => new Response(response.body, response) }],
        },
      },
    ],
  },
});

const inChromium = { testTimeout: 180_000, hookTimeout: 60_000, expect: { poll: { timeout: 40_000, interval: 25 } } };
const CLUSTER_TEST = 'test/browser/cluster.test.ts';

export default defineConfig({
  plugins: [catalogues(), pieces(), openings(), engine(), icons(), licences(), offline, compress()],
  define: { ENGINE_DIR: JSON.stringify(`/${ENGINE_DIR}`) },
  build: {
    license: { fileName: LICENCES_FILE },
    // One file for all that every screen needs compresses better than one for each set of screens that share it.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'index', tags: ['$initial'] }] } } },
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
  server: {
    proxy: { '/api': server, '/ws': { target: server, ws: true } },
    headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
  },
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/unit/*.test.ts'], setupFiles: 'test/unit/page.ts', testTimeout: 60_000 },
      },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['test/browser/*.test.ts'],
          exclude: [CLUSTER_TEST],
          maxWorkers: 3,
          // A worker serves many files, since loading and warming Playwright costs more than a short test.
          isolate: false,
          setupFiles: 'test/browser/fresh-modules.ts',
          ...inChromium,
        },
      },
      // It alone needs the local cluster, which would take CPU from the others.
      { extends: true, test: { name: 'cluster', include: [CLUSTER_TEST], ...inChromium } },
    ],
  },
});
