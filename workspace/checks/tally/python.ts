import { groupBy } from '../../../config/group-by.ts';
import { groupsOf, type Reader, totalsIn } from './reader.ts';

const PYTEST_SUMMARY = /^(=+ )?(\d+ [a-z ]+(, \d+ [a-z ]+)*|no tests ran) in [\d.]+s\b/;
const PYTEST_RESULT = /^(?:PASSED|FAILED) (?<file>[^:]+)::(?:[^\s:[]+::)*(?<name>[^\s:[]+)/;
const UNITTEST_TOTAL = /^Ran (?<count>\d+) tests? in /;
const UNITTEST_VERDICT = /^(?:OK|FAILED) \((?<counts>.*)\)$/;

export const pytest: Reader = (lines) => {
  const totals = totalsIn(lines, PYTEST_SUMMARY);
  if (!totals) return undefined;
  const results = groupsOf(lines, PYTEST_RESULT);
  if (results.length !== totals.ran) return { language: 'python', ...totals };

  const byFile = groupBy(results, ({ file = '' }) => file);
  const files = [...byFile].map(([file, tests]) => ({ file, ran: tests.length }));
  return { language: 'python', ...totals, names: results.map(({ name = '' }) => name), files };
};

export const unittest: Reader = (lines) => {
  const totals = groupsOf(lines, UNITTEST_TOTAL).map(({ count }) => Number(count));
  if (totals.length === 0) return undefined;
  const verdicts = groupsOf(lines, UNITTEST_VERDICT).flatMap(({ counts = '' }) => counts.split(', '));
  const counted = (kind: RegExp) =>
    sum(verdicts.filter((part) => kind.test(part)).map((part) => Number(part.split('=')[1]) || 0));
  return {
    language: 'python',
    ran: Math.max(0, sum(totals) - counted(/^(skipped|expected failures)=/)),
    failed: counted(/^(failures|errors)=/),
  };
};

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
