import { type Finding, placeOf } from '../finding.ts';

const VIOLATION = /^(?:vet: )?(?<file>[^\s:]+\.\w+):(?<line>\d+):(?<column>\d+): (?<text>.+)$/;
const NOT_A_FAILURE = /^(warning|note|info|help)\b[^ ]*:/i;
const LEADING_RULE = /^([A-Z]+\d+|[a-z]+(?:-[a-z\d]+)+(?=:)):? (?:\[\*\] )?/;

/** `file:line:column: message`, as Go, flake8, concise ruff and most compilers print it. */
export function oneLine(lines: string[]): Finding[] {
  return lines.flatMap((line) => {
    const match = VIOLATION.exec(line);
    const { file = '', text } = match?.groups ?? {};
    if (!text || NOT_A_FAILURE.test(text)) return [];
    const isMypy = /\.pyi?$/.test(file) && text.startsWith('error:');
    if (isMypy) return [];
    const message = text.replace(LEADING_RULE, '').replace(/^error: /, '');
    return { ...placeOf(match), rule: LEADING_RULE.exec(text)?.[1], message };
  });
}
