import { REDACTED } from '../../config/secrets/scrub.ts';

/** As read_range, `cat -n` and grep print them. */
const LINE_NUMBER = /^(?: *\d+(?:[|\t:]|$)|[^\s:]+:\d+:)/;

/** The lines without their numbers, if they were copied with them. */
export function withoutLineNumbers(lines: string[]): string[] | undefined {
  const [first = '', ...rest] = lines;
  // Of several lines, the first may have been copied from after its number.
  const numbered = rest.length > 0 ? rest : [first];
  const areNumbered = numbered.every((line) => LINE_NUMBER.test(line)) && numbered.some((line) => /\D/.test(line));
  return areNumbered ? lines.map((line) => line.replace(LINE_NUMBER, '')) : undefined;
}

/** How a line of the file differs from what an edit expected, where that is hard to see. Empty if it is plain. */
export function nameMismatch(actual: string, wanted: string): string {
  if (actual.includes('\uFFFD')) return 'the file has bytes that are not UTF-8, so match the text around them';
  if (actual === wanted) return '';
  const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? '';
  const [indent, wantedIndent] = [indentOf(actual), indentOf(wanted)];
  const differsOnlyIn = (simplify: (line: string) => string) => simplify(actual).includes(simplify(wanted));

  if (wanted.includes(REDACTED))
    return `${REDACTED} stands for a secret, so match the text around it, or delete its line with sed`;
  if (actual.includes('\r')) return 'the file has a carriage return (\\r) inside the line';
  if (indent && wantedIndent && indent[0] !== wantedIndent[0]) {
    return `the file is indented with ${indent[0] === '\t' ? 'tabs, not spaces' : 'spaces, not tabs'}`;
  }
  if (actual.trimEnd() === wanted.trimEnd()) return 'the white space at the end of the line differs';
  if (actual.trim() === wanted.trim()) return `the indentation is ${indent.length} wide, not ${wantedIndent.length}`;
  if (differsOnlyIn((line) => line.replace(/[ \t]/g, ''))) return 'the spaces or tabs within the line differ';
  if (differsOnlyIn(withPlainCharacters))
    return 'a quote, dash, space or accent is a character that only looks the same';
  if (differsOnlyIn((line) => line.toLowerCase())) return 'the letter case differs';
  if (differsOnlyIn((line) => line.replaceAll('\\', ''))) return 'the backslashes differ';
  return '';
}

function withPlainCharacters(line: string): string {
  return line
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{Pd}/gu, '-')
    .replace(/\p{Cf}/gu, '');
}
