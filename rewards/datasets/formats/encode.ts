import type { Scrub } from '../../../config/secrets/scrub.ts';

/** A number that is written with a decimal point, since a column that starts with `1` is loaded as integers. */
export class Float {
  readonly text: string;

  constructor(value: number) {
    this.text = value.toFixed(6).replace(/0{1,5}$/, '');
  }
}

export type Row = Record<string, string | number | boolean | Float | object>;

/** A copy with no secret, no null and no lone surrogate, at any depth. */
export function cleaned<Value>(value: Value, scrub: Scrub): Value {
  const clean = (part: unknown): unknown => {
    if (typeof part === 'string') return scrub(part).toWellFormed();
    if (typeof part !== 'object' || part === null || part instanceof Float) return part;
    if (Array.isArray(part)) return part.filter((item) => item !== null).map(clean);
    const entries = Object.entries(part).filter(([, item]) => item !== null);
    return Object.fromEntries(entries.map(([key, item]) => [key.toWellFormed(), clean(item)]));
  };
  return clean(value) as Value;
}

export function toJsonLine(row: Row): string {
  const members = Object.entries(row).map(
    ([column, value]) => `"${column}":${value instanceof Float ? value.text : JSON.stringify(value)}`,
  );
  // JSON allows these three bare, but Python's `splitlines` ends a line at them.
  const escapeBreak = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `{${members.join(',').replace(/[\u0085\u2028\u2029]/g, escapeBreak)}}\n`;
}

/** With the mark that tells a spreadsheet that the file is UTF-8. */
export function toCsvHeader(columns: string[]): string {
  return `\uFEFF${columns.join(',')}\r\n`;
}

export function toCsvLine(row: Row): string {
  return `${Object.values(row).map(toCell).join(',')}\r\n`;
}

const FORMULA = /^(\s*[=+\-@＝＋－＠']|[\t\r\n])/;
const VALUE = /^\s*([\d\s.,:/%$€£()-]*\d[\d\s.,:/%)-]*(e[+-]?\d+)?|true|false)\s*$/i;
const LONGEST_VALUE = 80;

/** Text that a spreadsheet would run as a formula, or turn into a number or a date, gets a leading apostrophe. */
function toCell(value: Row[string]): string {
  if (value instanceof Float) return value.text;
  if (typeof value !== 'string') return String(value);
  const isAtRisk = FORMULA.test(value) || (value.length <= LONGEST_VALUE && VALUE.test(value));
  return `"${isAtRisk ? "'" : ''}${value.replaceAll('"', '""')}"`;
}
