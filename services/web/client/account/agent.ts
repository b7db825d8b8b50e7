// What a `User-Agent` says of a device, as far as its owner needs it to tell one from another.

/** Each browser also names those that it descends from, so the first that fits is the one. */
const BROWSERS = {
  Edge: /Edg(e|A|iOS)?\//,
  Opera: /OPR\//,
  'Samsung Internet': /SamsungBrowser\//,
  Firefox: /Firefox\/|FxiOS\//,
  Chrome: /Chrome\/|CriOS\//,
  Safari: /Safari\//,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  macOS: /Macintosh/,
  Linux: /Linux/,
};

export function deviceOf(agent: string): { browser?: string; system?: string; isMobile: boolean } {
  const among = (signs: Record<string, RegExp>): string | undefined =>
    Object.entries(signs).find(([, sign]) => sign.test(agent))?.[0];
  return { browser: among(BROWSERS), system: among(SYSTEMS), isMobile: /Mobile|Android/.test(agent) };
}
