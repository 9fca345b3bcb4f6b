import { blocksOf } from '../blocks.ts';
import { type Finding, placeOf } from '../finding.ts';

const FILE = /^(?<file>\S[^:]*\.\w+)$/;
const PROBLEM = /^ +(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) +(?<text>\S.*)$/;
const RULE = / {2}([\w@/-]+)$/;

/** ESLint's default format, "stylish". */
export function eslint(lines: string[]): Finding[] {
  const warningsFail = lines.some((line) => line.startsWith('ESLint found too many warnings'));
  return blocksOf(lines, FILE, /^$/).flatMap(({ heading, body }) =>
    body.flatMap((line) => {
      const match = PROBLEM.exec(line);
      const { severity, text } = match?.groups ?? {};
      if (!text || (severity === 'warning' && !warningsFail)) return [];
      return { ...placeOf(match), file: heading.file, rule: RULE.exec(text)?.[1], message: text.replace(RULE, '') };
    }),
  );
}
