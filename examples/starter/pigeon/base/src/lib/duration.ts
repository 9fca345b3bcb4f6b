const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Reads a duration such as `250ms`, `30s` or `2h` as milliseconds. */
export function parseDuration(text: string): number {
  const match = /^(\d+)([a-z]+)$/.exec(text.trim());
  if (!match || !Object.hasOwn(UNITS, match[2])) throw new Error(`Not a duration: ${text}`);
  return Number(match[1]) * UNITS[match[2]];
}

/** Writes milliseconds for people: `250ms`, `1.5s`, `2m 5s`. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 60_000) return `${Math.round(ms / 100) / 10}s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}
