/** A value that the test knows is there. */
export function must<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error(`Expected a value, and got ${value}.`);
  return value;
}
