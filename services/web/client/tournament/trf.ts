// The little that the page reads of a TRF file: enough to ask which encoding it is in.

/** The players' names that a wrong encoding would spoil. */
export const unusualNames = (text: string): string[] =>
  [...text.matchAll(/^001.{11}(.{1,33})/gm)].map(([, name = '']) => name.trim()).filter((name) => /[^ -~]/.test(name));
