import { blocksOf, textBefore } from '../blocks.ts';
import { type Finding, placeInStack } from '../finding.ts';

const OUTPUT = /^---- (?<test>.+) stdout ----$/;
const OUTPUT_END = /^(failures:|successes:|test result:)/;
const PANIC =
  /^(?:thread '[^']*'(?: \(\d+\))? panicked|note: test did not panic as expected) at (?<file>[^:]+):(?<line>\d+)/;
const BACKTRACE = /^(stack backtrace:|note: run with `RUST_BACKTRACE)/;
const FAILED = /^test (.+?)(?: - should panic)? \.\.\. FAILED$/;

export function cargoTest(lines: string[]): Finding[] {
  const reports = blocksOf(lines, /^failures:$/, /^test result:/);
  const outputs = reports.flatMap((report) => blocksOf(report.body, OUTPUT, OUTPUT_END));
  const explained = outputs.map(({ heading, body }) => {
    // What comes before the panic is the test's own printing.
    const reason = body.slice(body.findIndex((line) => line.startsWith("thread '")) + 1);
    return { test: heading.test, ...placeInStack(body, PANIC), message: textBefore(reason, BACKTRACE) };
  });
  const names = new Set(explained.map(({ test }) => test));
  const failed = lines.flatMap((line) => FAILED.exec(line)?.[1] ?? []);
  return [...explained, ...failed.filter((test) => !names.has(test)).map((test) => ({ test, message: '' }))];
}
