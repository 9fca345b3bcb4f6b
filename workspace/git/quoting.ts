import { fromRaw, toRaw } from '../raw-text.ts';

const LETTERS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads a path that git may have put in C's quotes. */
export function unquotePath(text: string): string {
  if (!text.startsWith('"')) return text;
  const toByte = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (LETTERS[code] ?? code);
  return fromRaw(toRaw(text.slice(1, -1)).replace(/\\([0-7]{3}|.)/g, toByte));
}

export function quotePath(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** Input for `--stdin`. */
export function toLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
