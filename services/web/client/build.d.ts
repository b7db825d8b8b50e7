// What the plugins in build/ provide.

/** The path under which the engine's files are served. */
declare const ENGINE_DIR: string;

declare module 'virtual:openings' {
  /** "ECO name" by the first four fields of a FEN. */
  const book: Record<string, string>;
  export default book;
}

declare module 'virtual:catalogues' {
  /** Each language's parts: what the first script needs, what later screens do, and the console's. */
  const catalogues: Record<
    import('./language/languages.ts').Language,
    (() => Promise<{ default: import('./language/translate.ts').Catalogue }>)[]
  >;
  export default catalogues;
}
