import { blocksOf } from '../blocks.ts';
import { type Finding, placeOf } from '../finding.ts';

const HEADING = /^error(?:\[(?<code>\w+)\])?: (?<text>.*)$/;
const ARROW = /^ *--> (?<file>[^:]+):(?<line>\d+):(?<column>\d+)$/;
const LABEL = /^ +\|[ |_-]*\^+-* (?!help:)(\w.*)$/;
/** The note that names a lint comes only with its first violation. Clippy's link comes with each. */
const CLIPPY_LINK = /rust-clippy\/[\w.-]+\/index\.html#(\w+)/;

/** rustc and Clippy. A warning that fails the build is printed as an error. */
export function rustc(lines: string[]): Finding[] {
  return blocksOf(lines, HEADING, /^($|warning)/).flatMap(({ heading, body }) => {
    const arrow = ARROW.exec(body[0] ?? '');
    if (!arrow) return [];
    const lint = firstCapture(body, CLIPPY_LINK);
    return {
      ...placeOf(arrow),
      rule: heading.code ?? (lint && `clippy::${lint}`),
      message: [heading.text, firstCapture(body, LABEL)].join('\n'),
    };
  });
}

function firstCapture(lines: string[], pattern: RegExp): string | undefined {
  return lines.map((line) => pattern.exec(line)?.[1]).find(Boolean);
}
