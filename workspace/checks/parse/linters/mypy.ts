import { blocksOf } from '../blocks.ts';
import { type Finding, placeOf } from '../finding.ts';

const HEADING = /^(?<file>\S[^:]*\.pyi?)(?::(?<line>\d+))?(?::(?<column>\d+))?(?::\d+:\d+)?: error:(?<text>.*)$/;
const NOT_WRAPPED_TEXT = /^(\s|$|Found \d+ error|[^:]+\.pyi?:)/;
const CODE = / \[([a-z][a-z-]*)\]$/;

export function mypy(lines: string[]): Finding[] {
  return blocksOf(lines, HEADING, NOT_WRAPPED_TEXT).map(({ match, heading, body }) => {
    // With `pretty`, mypy wraps a message at a place that depends on the width of its line number.
    const first = heading.text ?? '';
    const text = CODE.test(first) ? first : [first, ...body].join(' ');
    return { ...placeOf(match), rule: CODE.exec(text)?.[1], message: text.replace(CODE, '').replace(/ +/g, ' ') };
  });
}
