import { isTestFile } from '../../../test-files.ts';
import { blocksOf, type Finding, placeInStack, shorten, textBefore, V8_FRAME } from '../finding.ts';
import { groupsOf, type Reader, sumOf, totalsIn } from '../tally-reader.ts';

const VITEST_FAILURE = /^ FAIL {2}(?<title>.+)$/;
const UNHANDLED = /^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error|Startup Error) ⎯+$/;
const RULE_OFF = /^⎯/;
/** With colour, a project's name has padding in place of its bars. */
const VITEST_PROJECT = /^(\|[^|]*\| | \S+ {2})/;
const VITEST_FRAME = /^ ❯ (?:[^ ]+ )*?(?<file>[^ :]+):(?<line>\d+):\d+$/;
const VITEST_STACK = /^( ❯ | +at )/;
const MAX_FRAMES = 20;

export function vitest(lines: string[]): Finding[] {
  const findings: Finding[] = [];
  // Tests that fail alike are listed together, above one copy of the error.
  let waiting: string[] = [];
  for (const { heading, body } of blocksOf(lines, VITEST_FAILURE, RULE_OFF)) {
    waiting.push(heading.title ?? '');
    if (body.length === 0) continue;
    const message = shorten(textBefore(body, VITEST_STACK));
    const frames = body.filter((line) => VITEST_FRAME.test(line)).slice(0, MAX_FRAMES);
    for (const title of waiting) findings.push({ ...testOf(title, frames), message });
    waiting = [];
  }
  const unhandled = blocksOf(lines, UNHANDLED, RULE_OFF).map(({ body }) => ({
    ...placeInStack(body, VITEST_FRAME),
    message: textBefore(body, VITEST_STACK),
  }));
  return [...findings, ...unhandled];
}

function testOf(title: string, frames: string[]): Omit<Finding, 'message'> {
  const [fileAndSuffix = '', ...names] = title.replace(VITEST_PROJECT, '').split(' > ');
  const [file] = fileAndSuffix.split(' [ ');
  return { test: names.join(' > '), ...placeInStack(frames, VITEST_FRAME, file) };
}

/** A project's name may come before the path, and a duration after it. */
const JEST_FILE = /^ ?(?<verdict>FAIL|PASS) +(?:\S.*? )??(?:\.\/)?(?<file>\S+\.[cm]?[jt]sx?)(?: \([^()]*\))?$/;
const JEST_TEST = /^ {2}● (?<title>.+)$/;
const NOT_A_TEST = /^(Console|Validation Warning:?|Deprecation Warning:?)$/;
const JEST_END = /^(Test Suites:|Summary of all failing tests)/;
const SOURCE_OR_STACK = /^ +((> +)?\d+ \||at )/;

export function jest(lines: string[]): Finding[] {
  const failedFiles = blocksOf(lines, JEST_FILE, JEST_END).filter(({ heading }) => heading.verdict === 'FAIL');
  return failedFiles.flatMap(({ heading, body }) => failuresIn(heading.file, body));
}

function failuresIn(file: string | undefined, lines: string[]): Finding[] {
  return blocksOf(lines, JEST_TEST, /^\S/).flatMap(({ heading: { title = '' }, body }) => {
    if (NOT_A_TEST.test(title)) return [];
    return {
      test: title === 'Test suite failed to run' ? undefined : title.replaceAll(' › ', ' > '),
      ...placeInStack(body, V8_FRAME, file),
      message: textBefore(body, SOURCE_OR_STACK),
    };
  });
}

const AT = /^ +at /;
const MOCHA_FAILING = /^ {2}\d+ failing$/;
const MOCHA_PASSING = /^ {2}\d+ passing/;
const MOCHA_FAILURE = /^ {2}\d+\) (?<title>.+)$/;

export function mocha(lines: string[]): Finding[] {
  const reports = blocksOf(lines, MOCHA_FAILING, MOCHA_PASSING);
  const failures = reports.flatMap((report) => blocksOf(report.body, MOCHA_FAILURE));
  return failures.flatMap(({ heading, body }) => {
    // Each suite has a line of its own, and the test's name ends with a colon.
    const block = [heading.title ?? '', ...body];
    const titleLength = block.findIndex((line) => line.endsWith(':')) + 1;
    if (titleLength === 0) return [];
    const names = block.slice(0, titleLength).map((line) => line.trim());
    // Mocha names no file. The first frames may be in the code, or in a helper that many tests share.
    const end = body.findIndex((line, i) => !AT.test(line) && AT.test(body[i - 1] ?? ''));
    const files = (end === -1 ? body : body.slice(0, end)).map((line) => placeInStack([line], V8_FRAME).file);
    const own = files.findLast((file) => file && isTestFile(file));
    return {
      test: names.join(' > ').slice(0, -1),
      ...placeInStack(body, V8_FRAME, own),
      message: textBefore(block.slice(titleLength), AT),
    };
  });
}

const VITEST_SUMMARY = /^ +Tests {2}(\d+ |no tests)|^No test files found/;
const VITEST_FILE = /^ [✓❯↓×] +(?:\|[^|]*\| |\S+ {2})?(?: TS {2})?(?<file>\S.*?\.\w+) \((?<counts>\d+ tests?[^)]*)\)/;
const JEST_SUMMARY = /^Tests: +\d+ |^No tests found/;
const MOCHA_SUMMARY = /^ {2}\d+ (passing \(|failing$)/;

export const vitestTally: Reader = (lines) => {
  const totals = totalsIn(lines, VITEST_SUMMARY);
  const files = groupsOf(lines, VITEST_FILE).map(({ file = '', counts }) => ({
    file,
    ran: sumOf([counts], 'tests?') - sumOf([counts], 'skipped|todo'),
  }));
  return totals && { language: 'javascript', ...totals, ...(files.length > 0 && { files }) };
};

export const jestTally: Reader = (lines) => {
  const totals = totalsIn(lines, JEST_SUMMARY);
  const files = [...new Set(groupsOf(lines, JEST_FILE).map(({ file = '' }) => file))].map((file) => ({ file }));
  // Some reporters list only the files that fail.
  const isComplete =
    lines.some((line) => /^ ?PASS /.test(line)) || (totals?.ran === totals?.failed && files.length > 0);
  return totals && { language: 'javascript', ...totals, ...(isComplete && { files }) };
};

export const mochaTally: Reader = (lines) => {
  const totals = totalsIn(lines, MOCHA_SUMMARY);
  return totals && { language: 'javascript', ...totals };
};
