import type { Finding } from '../finding.ts';

const PRETTIER = /^\[warn\] (\S+\.\w+)$/;
const BLACK_OR_RUFF = /^[Ww]ould reformat:? (.+)$/;

/** Formatters that a lint script runs in checking mode name the file and nothing more. */
export function formatters(lines: string[]): Finding[] {
  const prettierFailed = lines.some((line) => line.startsWith('[warn] Code style issues found'));
  return lines.flatMap((line) => {
    const match = BLACK_OR_RUFF.exec(line) ?? (prettierFailed ? PRETTIER.exec(line) : null);
    return match ? { file: match[1], rule: 'format', message: 'The file is not formatted.' } : [];
  });
}
