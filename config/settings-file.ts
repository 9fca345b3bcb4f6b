import path from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { Problem } from './problem.ts';
import { Settings } from './settings.ts';
import { findFile, readSettingsText } from './text-file.ts';
import { validate } from './validation.ts';

export const SETTINGS_FILE = 'burnish.json';

/** Reads the settings from the user's checkout. With no file, every setting has its default. */
export async function loadSettings(checkout: string): Promise<Settings> {
  const file = await findFile(checkout, SETTINGS_FILE);
  const text = file && (await readSettingsText(file));
  if (!file || !text?.trim()) return Settings.parse({});
  const name = path.basename(file);
  return validate(Settings, parseJson(text, name), name);
}

export function parseJson(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value ?? {};

  const line = text.slice(0, first.offset).split('\n').length;
  const fault = printParseErrorCode(first.error)
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase();
  const symbol = fault === 'invalid symbol' ? ` (${text[first.offset]})` : '';
  throw new Problem('invalid', `${name} is not valid JSON: ${fault}${symbol} on line ${line}. Mend that line.`);
}
