import { type Finding, placeOf } from '../finding.ts';

const HEADING = /^(?<rule>[A-Z]+\d+|[a-z]+(?:-[a-z\d]+)+(?=:)):? (?:\[\*\] )?(?<text>.*)$/;
const ARROW = /^ +--> (?<file>[^:]+):(?:cell \d+:)?(?<line>\d+):(?<column>\d+)$/;

/** Ruff's full format. Its concise one, and the full one of older versions, are read by one-line.ts. */
export function ruff(lines: string[]): Finding[] {
  return lines.flatMap((line, index) => {
    const arrow = ARROW.exec(lines[index + 1] ?? '');
    const { rule, text } = (arrow && HEADING.exec(line)?.groups) ?? {};
    return text ? { ...placeOf(arrow), rule, message: text } : [];
  });
}
