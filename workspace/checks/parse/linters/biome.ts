import { blocksOf } from '../blocks.ts';
import { type Finding, placeOf } from '../finding.ts';

const HEADING = /^(?<file>[^\s:][^:]*?)(?::(?<line>\d+):(?<column>\d+))? (?<rule>[a-z][\w/]*)(?: {2}[A-Z]+ )* ━+$/;
const VERDICT = /^ {2}(?<mark>[×✖!⚠iℹ]) (?<text>.*)$/;

export function biome(lines: string[]): Finding[] {
  const warningsFail = lines.some((line) => line.includes('Some warnings were emitted'));
  const failingMarks = warningsFail ? '×✖!⚠' : '×✖';
  return blocksOf(lines, HEADING, /^\S/).flatMap(({ match, heading, body }) => {
    // Later marks introduce advice.
    const { mark, text } = VERDICT.exec(body.find(Boolean) ?? '')?.groups ?? {};
    if (!mark || !text || !failingMarks.includes(mark)) return [];
    return { ...placeOf(match), rule: heading.rule, message: text };
  });
}
