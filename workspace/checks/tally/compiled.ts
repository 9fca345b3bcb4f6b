import { groupsOf, type Reader, type Result, tallyOf, totalsIn } from './reader.ts';

/** Not from the line's start: a test may print without a line end, and `-json` wraps each line. */
const GO_RESULT = /--- (?<word>PASS|FAIL|SKIP): (?<test>\S+) \(/;
const GO_PACKAGE = /^(ok|FAIL|\?) *\t\S/;
const GO_VERDICTS: Record<string, Result['verdict']> = { PASS: 'passed', FAIL: 'failed' };
const CARGO_SUMMARY = /^test result: \w+\. \d+ passed/;
const CARGO_RESULT = /^test (?<test>.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (?:ok|FAILED)$/;

export const goTest: Reader = (lines) => {
  const packages = lines.filter((line) => GO_PACKAGE.test(line));
  const foundNone = packages.length > 0 && packages.every((line) => line.includes('[no test'));
  // Without -v, only failures are named.
  if (!foundNone && !lines.some((line) => line.includes('=== RUN '))) return undefined;
  const results = groupsOf(lines, GO_RESULT).map(({ word = '', test = '' }) => ({ word, parts: test.split('/') }));
  const parents = new Set(
    results.flatMap(({ parts }) => parts.slice(1).map((_, i) => parts.slice(0, i + 1).join('/'))),
  );
  return tallyOf(
    'go',
    results.map(({ word, parts }) => ({
      name: parts.at(-1)?.replace(/#\d+$/, '') ?? '',
      verdict: GO_VERDICTS[word] ?? 'skipped',
      isParent: parents.has(parts.join('/')),
    })),
  );
};

export const cargoTest: Reader = (lines) => {
  const totals = totalsIn(lines, CARGO_SUMMARY);
  const names = groupsOf(lines, CARGO_RESULT).map(({ test = '' }) => test.split('::').at(-1) ?? '');
  return totals && { language: 'rust', ...totals, ...(names.length === totals.ran && { names }) };
};
