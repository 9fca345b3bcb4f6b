// Running the failed tests alone, which settles most failures for a small part of the suite's time.
import { groupBy } from '../../config/group-by.ts';
import type { CheckResult, Failure } from '../../shapes/check.ts';
import { shellWord } from '../shell/word.ts';
import { isTestFile } from '../test-files.ts';
import { packageScripts, withFilter } from './filter.ts';
import { joinParts, type Part, partsOf } from './parts.ts';

const MOST_NAMED = 50;
const MAVEN = /^(\.\/)?mvnw?( [\w.,:=/-]+)*$/;
const GRADLE = /^(\.\/)?gradlew?( [\w.,:=/-]+)* test$/;

interface Runner {
  file: RegExp;
  /** Its first group is what the runner selects by. */
  test: RegExp;
  narrow(command: string, names: string[]): string | undefined;
}

/** A variable reaches the runner through make, a script or a compound command too. */
const RUNNERS: Runner[] = [
  {
    file: /\.py$/,
    test: /^(?:\w+::)*(\w+)(?:\[.*)?$/,
    narrow: (command, names) => `export PYTEST_ADDOPTS="$PYTEST_ADDOPTS -k '${names.join(' or ')}'" && ${command}`,
  },
  {
    file: /\.go$/,
    test: /^(\w+)(?:\/.*)?$/,
    narrow: (command, names) => `export GOFLAGS="$(go env GOFLAGS) -run=^(${names.join('|')})\\$" && ${command}`,
  },
  {
    file: /\.rs$/,
    test: /^([\w:]+)$/,
    narrow: (command, names) =>
      /^cargo test( [\w=-]+)*$/.test(command) ? `${withDashes(command)} ${names.join(' ')}` : undefined,
  },
  {
    file: /\.(java|kt)$/,
    test: /^([\w$]+\.\w+)(?:[([].*)?$/,
    narrow(command, names) {
      if (GRADLE.test(command)) return [command, ...names.map((name) => `--tests ${shellWord(`*${name}`)}`)].join(' ');
      if (!MAVEN.test(command)) return undefined;
      const tests = shellWord(`-Dtest=${names.map((name) => name.replace('.', '#')).join(',')}`);
      return `${command} ${tests} -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false`;
    },
  },
];

const withDashes = (command: string) => (/ --( |$)/.test(command) ? command : `${command} --`);

/** A command that runs the tests which failed, and few others. Undefined where they cannot be singled out. */
export async function onlyFailed(
  { command, failures }: Pick<CheckResult, 'command' | 'failures'>,
  root: string,
): Promise<string | undefined> {
  const tests = failures.flatMap(({ file, test }) => (file && test ? { file, test } : []));
  return tests.length < failures.length || tests.length > MOST_NAMED ? undefined : onlyTests(command, tests, root);
}

/** One test of a file. In JavaScript an empty name stands for all of them. */
export interface NamedTest {
  file: string;
  test: string;
}

/** A command that runs these tests, and few others. Undefined where they cannot be singled out. */
export async function onlyTests(command: string, tests: NamedTest[], root: string): Promise<string | undefined> {
  if (tests.length === 0) return undefined;
  const parts = partsOf(command);
  const prefixes = parts.map(({ folder }) => (folder === '.' ? '' : `${folder}/`));
  const deepestFirst = prefixes.toSorted((a, b) => b.length - a.length);
  const byFolder = groupBy(tests, ({ file }) => deepestFirst.find((prefix) => file.startsWith(prefix)));
  if (byFolder.has(undefined)) return undefined;

  const kept: Part[] = [];
  for (const [i, part] of parts.entries()) {
    const prefix = prefixes[i] ?? '';
    const own = byFolder.get(prefix)?.map(({ file, test }) => ({ file: file.slice(prefix.length), test }));
    if (own) kept.push({ ...part, command: (await narrowPart(part, own, root)) ?? part.command });
  }
  const narrowed = joinParts(kept);
  return narrowed === command ? undefined : narrowed;
}

/** The tests' files are given from the part's folder. */
async function narrowPart({ folder, command }: Part, tests: NamedTest[], root: string) {
  const runner = RUNNERS.find((one) => tests.every(({ file, test }) => one.file.test(file) && one.test.test(test)));
  const selected = new Set(tests.flatMap(({ test }) => runner?.test.exec(test)?.[1] ?? []));
  if (runner) return runner.narrow(command, [...selected]);
  if (!tests.every(({ file }) => /\.[cm]?[jt]sx?$/.test(file) && isTestFile(file))) return undefined;

  // JavaScript's runners take many files, and one name.
  const names = new Set(tests.map(({ test }) => test));
  const filters = [...(names.size === 1 ? names : []), ...new Set(tests.map(({ file }) => file))];
  const scripts = await packageScripts(root, folder);
  return filters.reduce((line, filter) => withFilter(line, filter, scripts), command);
}

/** Whether each test failed as it had before. One that fails in another way may only miss the tests that ran before it. */
export function failsAgain(first: CheckResult, alone: CheckResult): boolean {
  const keyOf = ({ file, test, message }: Failure) => JSON.stringify([file, test, message.replace(/\d+/g, '0')]);
  const again = new Set(alone.failures.map(keyOf));
  return first.failures.every((failure) => again.has(keyOf(failure)));
}
