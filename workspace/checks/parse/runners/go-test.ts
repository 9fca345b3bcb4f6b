import path from 'node:path';
import { blocksOf } from '../blocks.ts';
import { type Finding, placeInStack, placeOf } from '../finding.ts';

const PACKAGE_RESULT = /^(?:FAIL|ok {2})\t(\S+)/;
/** With -v, a test's log follows `=== RUN`. Without, it follows `--- FAIL`. */
const TEST_EVENT = /^ *(?:=== (?:RUN|CONT|NAME|PAUSE)|--- (?<verdict>FAIL|PASS|SKIP):) +(?<test>\S+)/;
const LOG = /^ +(?<file>[^\s:]+\.go):(?<line>\d+):/;
const PANIC = /^(panic|fatal error): /;
const PANIC_FRAME = /^\t(?<file>[^:]+\.go):(?<line>\d+)/;

export function goTest(lines: string[]): Finding[] {
  const packages: Finding[][] = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    const importPath = PACKAGE_RESULT.exec(line)?.[1];
    if (!importPath) continue;
    if (line.startsWith('FAIL')) packages.push(packageFailures(lines.slice(start, index), folderOf(importPath)));
    start = index + 1;
  }
  return packages.flat();
}

function packageFailures(lines: string[], folder: string): Finding[] {
  const events = blocksOf(lines, TEST_EVENT, /^\S/);
  const failed = new Set(events.flatMap(({ heading }) => (heading.verdict === 'FAIL' && heading.test) || []));
  const parents = new Set([...failed].map((test) => path.posix.dirname(test)));
  const logs = new Map([...failed].map((test) => [test, [] as string[][]]));
  for (const { heading, body } of events) logs.get(heading.test ?? '')?.push(body);

  const findings = [...logs].flatMap(([test, parts]): Finding[] => {
    const log = parts.flat().filter(Boolean);
    if (log.length === 0 && parents.has(test)) return [];
    const { file, line } = placeOf(LOG.exec(log.find((entry) => LOG.test(entry)) ?? ''));
    const message = log.map((entry) => entry.replace(LOG, '')).join('\n');
    return [{ test, file: file && path.posix.join(folder, file), line, message }];
  });
  return withPanic(findings, lines);
}

/** A panic ends the package's run, so it belongs to the last test that was reported, if that gave no other reason. */
function withPanic(findings: Finding[], lines: string[]): Finding[] {
  const start = lines.findIndex((line) => PANIC.test(line));
  if (start === -1) return findings;
  const panic = { ...placeInStack(lines.slice(start), PANIC_FRAME), message: lines[start] ?? '' };
  const last = findings.at(-1);
  return last?.message === '' ? findings.with(-1, { ...last, ...panic }) : [...findings, panic];
}

/** Go names only the file and the package. Where the module's name ends is a guess from how modules are named. */
function folderOf(importPath: string): string {
  const segments = importPath.split('/');
  const rest = segments.slice(moduleDepth(segments[0] ?? ''));
  return (/^v\d+$/.test(rest[0] ?? '') ? rest.slice(1) : rest).join('/');
}

function moduleDepth(host: string): number {
  if (/^(git(hub|lab)\.|bitbucket\.org$|codeberg\.org$|golang\.org$)/.test(host)) return 3;
  return host.includes('.') ? 2 : 1;
}
