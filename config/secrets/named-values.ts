import { visit } from 'jsonc-parser';

export type NamedValue = [name: string, value: string];

/** `name = value` or `name: value`, maybe in a list, exported or commented out. An .npmrc puts a registry first. */
const ASSIGNMENT = /^[\s#;-]*(?:export +)?(?:\/\/[^=\s]*:)?["']?(\w[\w.-]*)["']?[ \t]*[=:](.*)$/s;
const YAML_BLOCK = /^[|>][+-]?$/;

/**
 * The names and values of a JSON file, or of any file that has one on a line: dotenv, YAML, INI, TOML, .npmrc.
 * It is no parser of those: a file that its own program would reject must still give up its values.
 */
export function namedValuesIn(fileName: string, text: string): NamedValue[] {
  const plain = text.replace(/^\uFEFF/, '');
  const isJson = /\.json[c5]?$/i.test(fileName) || plain.trimStart().startsWith('{');
  return isJson ? inJson(plain) : inLines(plain.split(/\r\n?|\n/));
}

function inJson(text: string): NamedValue[] {
  const found: NamedValue[] = [];
  visit(text, {
    onLiteralValue(value: unknown, _offset, _length, _line, _column, pathOf) {
      const name = pathOf().findLast((part) => typeof part === 'string');
      if (name && typeof value === 'string') found.push([name, value]);
    },
  });
  return found;
}

function inLines(lines: string[]): NamedValue[] {
  return lines.flatMap((line, index): NamedValue[] => {
    const [, name, written = ''] = ASSIGNMENT.exec(line) ?? [];
    if (!name) return [];
    const value = written.trim();
    const following = (continues: (next: string) => boolean) => {
      let end = index + 1;
      while (end < lines.length && continues(lines[end] ?? '')) end++;
      return lines.slice(index + 1, end);
    };

    if (YAML_BLOCK.test(value)) {
      return [[name, following((next) => next.search(/\S/) > line.search(/\S/)).join('\n')]];
    }
    if (value.startsWith('{')) return value.split(/[{},]/).flatMap((entry) => inLines([entry]));
    const [quote] = /^["'`]/.exec(value) ?? [];
    if (!quote) return [[name, value.replace(/\s[#;].*/s, '')]];

    const closing = value.slice(1).search(new RegExp(`(?<!\\\\)${quote}`));
    if (closing >= 0) return [[name, value.slice(1, closing + 1)]];
    const middle = following((next) => !next.includes(quote));
    const [last = ''] = lines[index + middle.length + 1]?.split(quote) ?? [];
    return [[name, [value.slice(1), ...middle, last].join('\n')]];
  });
}
