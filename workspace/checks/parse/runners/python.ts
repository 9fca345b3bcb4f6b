import { groupBy } from '../../../../config/group-by.ts';
import { isSameFile } from '../../../test-files.ts';
import { blocksOf, type Finding, placeInStack, placeOf } from '../finding.ts';
import { groupsOf, type Reader, totalsIn } from '../tally-reader.ts';

/** Not `_ _ _`, which divides the frames of one traceback. */
const SECTION = /^_+ (?!_ )(?:ERROR at \w+ of )?(?<title>.+) _+$/;
const SECTION_END = /^(=+ |-+ Captured )/;
const PYTEST_FRAME = /^(?<file>[^\s:][^:]*\.py):(?<line>\d+):(?: |$)/;
const SYNTAX_ERROR_FRAME = /^E +File "(?<file>[^"]+)", line (?<line>\d+)/;
const PYTEST_FAILURE = /^(?:FAILED|ERROR) (?<file>[^:]+?\.py)(?:::(?<test>[^[ ]+(?:\[.*?\])?))?(?: - (?<text>.*))?$/;
/** Marks a column of the line above, which means nothing once that line loses its indentation. */
const POINTER = /^E +\?[ ^+-]*$/;
const COLLECTING = 'ERROR collecting ';

/** Tracebacks say most. The summary adds the failures whose traceback is missing, or was cut out. */
export function pytest(lines: string[]): Finding[] {
  const traced = tracebacks(lines);
  const listed = summary(lines);
  const tracedIds = new Set(traced.map(idOf));
  const listedIds = new Set(listed.map(idOf));
  const untraced = listed.filter((found) => !tracedIds.has(idOf(found)));
  const byTest = groupBy(untraced, ({ test }) => test);
  const placed = new Set<Finding>();
  // A failure in a shared fixture or an inherited test is traced to another file than the one that its test is in.
  const inOwnFiles = traced.map((found) => {
    const entry = listedIds.has(idOf(found)) || !found.test ? undefined : byTest.get(found.test)?.shift();
    if (entry) placed.add(entry);
    return entry ? { ...entry, message: found.message } : found;
  });
  return [...inOwnFiles, ...untraced.filter((entry) => !placed.has(entry))];
}

function idOf({ file, test }: Finding): string {
  return `${file}::${test}`;
}

function tracebacks(lines: string[]): Finding[] {
  const conftest = blocksOf(lines, /^ImportError while loading conftest/, /^$/);
  return [...conftest, ...blocksOf(lines, SECTION, SECTION_END)].flatMap(({ heading: { title = '' }, body }) => {
    const errorLines = body.filter((line) => line.startsWith('E ') && !POINTER.test(line));
    if (errorLines.length === 0) return [];
    const message = errorLines.map((line) => line.slice(1)).join('\n');
    if (!title.startsWith(COLLECTING)) return { test: nodeName(title), ...placeInStack(body, PYTEST_FRAME), message };
    const file = title.slice(COLLECTING.length);
    return { ...placeInStack(body, SYNTAX_ERROR_FRAME, file), ...placeInStack(body, PYTEST_FRAME, file), message };
  });
}

/** A heading has `Class.test[a.b]` where the node id, which pytest accepts back, has `Class::test[a.b]`. */
function nodeName(title: string): string {
  return title.replace(/^[^[]*/, (name) => name.replaceAll('.', '::'));
}

function summary(lines: string[]): Finding[] {
  return lines.flatMap((line) => {
    const { file, test, text = '' } = PYTEST_FAILURE.exec(line)?.groups ?? {};
    return file ? { test, file, message: text } : [];
  });
}

/** From Python 3.11, the test's name is repeated after its class. The parameters of a subtest may follow. */
const UNITTEST_HEADING = /^(?:FAIL|ERROR): (?<name>[\w.]+) \((?<owner>[\w.]+)\)/;
const UNITTEST_END = /^(={70}|Ran \d+ tests? in .*|Std(out|err):)$/;
const RULE = /^-{70}$/;
const UNITTEST_FRAME = /^ {2}File "(?<file>[^"]+)", line (?<line>\d+)/;
const NOT_LOADED = 'unittest.loader._FailedTest';

/** Python's own runner, which Django's is built on. */
export function unittest(lines: string[]): Finding[] {
  return blocksOf(lines, UNITTEST_HEADING, UNITTEST_END).flatMap(({ heading: { name = '', owner = '' }, body }) => {
    const lastFrame = body.findLastIndex((line) => UNITTEST_FRAME.test(line));
    if (lastFrame === -1) return [];
    const after = body.slice(lastFrame).filter((line) => !RULE.test(line));
    const message = after.slice(after.findIndex((line) => /^\S/.test(line))).join('\n');
    if (owner.startsWith(NOT_LOADED)) return { ...placeInModule(body, name.split('.')), message };

    const module = owner.split('.');
    if (module.at(-1) === name) module.pop();
    const testCase = module.pop();
    return { test: `${testCase}.${name}`, ...placeInModule(body, module), message };
  });
}

/** A module is named from the folder where discovery starts, so its whole path is found in the traceback. */
function placeInModule(traceback: string[], module: string[]) {
  const ending = `${module.join('/')}.py`;
  const files = traceback.map((line) => placeOf(UNITTEST_FRAME.exec(line)).file);
  const testFile = files.find((file) => file && isSameFile(file, ending));
  return placeInStack(traceback, UNITTEST_FRAME, testFile);
}

const PYTEST_SUMMARY = /^(=+ )?(\d+ [a-z ]+(, \d+ [a-z ]+)*|no tests ran) in [\d.]+s\b/;
const PYTEST_RESULT = /^(?:PASSED|FAILED) (?<file>[^:]+)::(?:[^\s:[]+::)*(?<name>[^\s:[]+)/;
const UNITTEST_TOTAL = /^Ran (?<count>\d+) tests? in /;
const UNITTEST_VERDICT = /^(?:OK|FAILED) \((?<counts>.*)\)$/;

export const pytestTally: Reader = (lines) => {
  const totals = totalsIn(lines, PYTEST_SUMMARY);
  if (!totals) return undefined;
  const results = groupsOf(lines, PYTEST_RESULT);
  if (results.length !== totals.ran) return { language: 'python', ...totals };

  const byFile = groupBy(results, ({ file = '' }) => file);
  const files = [...byFile].map(([file, tests]) => ({ file, ran: tests.length }));
  return { language: 'python', ...totals, names: results.map(({ name = '' }) => name), files };
};

export const unittestTally: Reader = (lines) => {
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
