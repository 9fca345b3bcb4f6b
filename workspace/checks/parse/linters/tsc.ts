import { blocksOf } from '../blocks.ts';
import { type Finding, placeOf } from '../finding.ts';

const PLAIN = /^(?:(?<file>\S[^:]*)\((?<line>\d+),(?<column>\d+)\): )?error (?<rule>TS\d+): (?<text>.*)$/;
const PRETTY = /^(?<file>\S[^:]*):(?<line>\d+):(?<column>\d+) - error (?<rule>TS\d+): (?<text>.*)$/;
const NOT_AN_EXPLANATION = /^(?! {2,}\S)/;

export function tsc(lines: string[]): Finding[] {
  const blocks = [PLAIN, PRETTY].flatMap((heading) => blocksOf(lines, heading, NOT_AN_EXPLANATION));
  return blocks.map(({ match, heading, body }) => ({
    ...placeOf(match),
    rule: heading.rule,
    message: [heading.text, ...body].join('\n'),
  }));
}
