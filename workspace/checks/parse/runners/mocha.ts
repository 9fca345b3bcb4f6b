import { blocksOf, textBefore } from '../blocks.ts';
import { type Finding, placeInStack, V8_FRAME } from '../finding.ts';

const FAILING = /^ {2}\d+ failing$/;
const PASSING = /^ {2}\d+ passing/;
const NUMBERED = /^ {2}\d+\) (?<title>.+)$/;

export function mocha(lines: string[]): Finding[] {
  const reports = blocksOf(lines, FAILING, PASSING);
  const failures = reports.flatMap((report) => blocksOf(report.body, NUMBERED));
  return failures.flatMap(({ heading, body }) => {
    // Each suite has a line of its own, and the test's name ends with a colon.
    const block = [heading.title ?? '', ...body];
    const titleLength = block.findIndex((line) => line.endsWith(':')) + 1;
    if (titleLength === 0) return [];
    const names = block.slice(0, titleLength).map((line) => line.trim());
    return {
      test: names.join(' > ').slice(0, -1),
      ...placeInStack(body, V8_FRAME),
      message: textBefore(block.slice(titleLength), /^ +at /),
    };
  });
}
