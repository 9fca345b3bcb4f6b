import { groupsOf, type Reader, type Result, sumOf, tallyOf, totalsIn } from './reader.ts';

const VITEST_SUMMARY = /^ +Tests {2}(\d+ |no tests)|^No test files found/;
const VITEST_FILE = /^ [✓❯↓×] +(?:\|[^|]*\| |\S+ {2})?(?: TS {2})?(?<file>\S.*?\.\w+) \((?<counts>\d+ tests?[^)]*)\)/;
const JEST_SUMMARY = /^Tests: +\d+ |^No tests found/;
const JEST_FILE = /^ ?(?:FAIL|PASS) +(?:\S.*? )??(?:\.\/)?(?<file>\S+\.[cm]?[jt]sx?)(?: \([^()]*\))?$/;
const MOCHA_SUMMARY = /^ {2}\d+ (passing \(|failing$)/;
const NODE_START = /^TAP version \d|^ℹ tests \d/;
const NODE_TAP = /^(?<indent> *)(?<mark>ok|not ok) \d+ - (?<title>.*?)(?<directive> # (?:SKIP|TODO)\b.*)?$/;
const NODE_SPEC = /^(?<indent> *)(?<mark>[✔✖﹣⚠▶]) (?<title>.*) \([\d.]+ms\)(?<directive> # .*)?$/;
const ANY_RESULT = /^ *(not )?ok\b|^[#ℹ] (pass|fail) +[1-9]/;
/** A file that declares no test, or exits before it can, is reported as one test that passed. */
const NODE_FILE = /^(\/.*|\S+)\.[cm]?[jt]sx?$/;

export const vitest: Reader = (lines) => {
  const totals = totalsIn(lines, VITEST_SUMMARY);
  const files = groupsOf(lines, VITEST_FILE).map(({ file = '', counts }) => ({
    file,
    ran: sumOf([counts], 'tests?') - sumOf([counts], 'skipped|todo'),
  }));
  return totals && { language: 'javascript', ...totals, ...(files.length > 0 && { files }) };
};

export const jest: Reader = (lines) => {
  const totals = totalsIn(lines, JEST_SUMMARY);
  const files = [...new Set(groupsOf(lines, JEST_FILE).map(({ file = '' }) => file))].map((file) => ({ file }));
  // Some reporters list only the files that fail.
  const isComplete =
    lines.some((line) => /^ ?PASS /.test(line)) || (totals?.ran === totals?.failed && files.length > 0);
  return totals && { language: 'javascript', ...totals, ...(isComplete && { files }) };
};

export const mocha: Reader = (lines) => {
  const totals = totalsIn(lines, MOCHA_SUMMARY);
  return totals && { language: 'javascript', ...totals };
};

export const nodeTest: Reader = (lines) => {
  if (!lines.some((line) => NODE_START.test(line))) return undefined;
  const results: Result[] = [];
  let depth = 0;
  for (const [index, line] of lines.entries()) {
    // The spec report ends by repeating its failures, each under its place.
    const isRecap = /^test at /.test(lines[index - 1] ?? '');
    const { indent = '', mark, title = '', directive } = (NODE_TAP.exec(line) ?? NODE_SPEC.exec(line))?.groups ?? {};
    if (!mark || isRecap) continue;
    const outcome = mark === 'not ok' || mark === '✖' ? 'failed' : 'passed';
    const name = (mark.endsWith('ok') ? title.replace(/\\([\\#])/g, '$1') : title).trim();
    const isParent = indent.length < depth || (outcome === 'passed' && NODE_FILE.test(name));
    results.push({ name, verdict: directive ? 'skipped' : outcome, isParent });
    depth = indent.length;
  }
  // tape and others speak TAP too, in a form that is not read here.
  if (results.length === 0 && lines.some((line) => ANY_RESULT.test(line))) return undefined;
  return tallyOf('javascript', results);
};
