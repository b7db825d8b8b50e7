// Which builds of Stockfish this browser can run.

export interface Build {
  readonly script: string;
  readonly threads: number;
}

const THREADED: Build = { script: `${ENGINE_DIR}/stockfish-19-lite.js`, threads: 2 };
const SINGLE: Build = { script: `${ENGINE_DIR}/stockfish-19-lite-single.js`, threads: 1 };

/** Best first. */
export function usableBuilds(): Build[] {
  const hasThreads = crossOriginIsolated && 'SharedArrayBuffer' in globalThis && navigator.hardwareConcurrency >= 4;
  return hasThreads ? [THREADED, SINGLE] : [SINGLE];
}

export const engineFiles = (): string[] =>
  usableBuilds().flatMap(({ script }) => [script, script.replace(/js$/, 'wasm')]);
