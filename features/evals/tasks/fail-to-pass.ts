import { Problem } from '../../../config/problem.ts';
import { nameOf, namesOf, namesTest } from '../../../graph/judge/standard.ts';
import { checkCommandsOf, type Workspace } from '../../../graph/workspace.ts';
import { type CheckResult, isOpaque } from '../../../shapes/check.ts';
import type { TestFile } from '../../../shapes/hidden-tests.ts';
import { readTests } from '../../../workspace/checks/lost-tests/read-tests.ts';
import { lostTest } from '../../../workspace/checks/lost-tests/test-case.ts';
import { isSameFile, isSample } from '../../../workspace/test-files.ts';

export async function requireTestCommand(workspace: Workspace): Promise<string> {
  const { test } = await checkCommandsOf(workspace);
  if (test) return test;
  throw new Problem('invalid', 'Tasks are proven by running their tests. Set checks.test in burnish.json.');
}

/** The tests that fail in a run at the base, less the `ignored`. All the tests of a file that does not load count. */
export async function failingAtBase(before: CheckResult, tests: TestFile[], ignored: string[]): Promise<string[]> {
  const failures = before.failures.filter((failure) => !ignored.includes(nameOf(failure)));
  const named = namesOf(failures.filter(namesTest));
  const unnamed = failures.filter((failure) => !namesTest(failure));

  const unloaded = tests.filter(({ path }) => unnamed.some(({ file }) => file && isSameFile(path, file)));
  if (unloaded.length > 0) {
    const within = await Promise.all(unloaded.map((file) => testsOf(file, ignored)));
    return [...new Set([...named, ...within.flat()])];
  }
  // The runner fails and does not say where, so the files have to stand for their tests.
  const isUnplaced = named.length === 0 && (isOpaque(before) || unnamed.length > 0) && ignored.length === 0;
  return isUnplaced ? tests.map(({ path }) => path).filter((path) => !isSample(path)) : named;
}

async function testsOf({ path, content }: TestFile, ignored: string[]): Promise<string[]> {
  const live = (await readTests(path, content)).tests.filter(({ state }) => state === 'live');
  if (live.length === 0) return ignored.some((name) => name.startsWith(path)) ? [] : [path];
  const isIgnored = (title: string) => ignored.some((name) => name.replace(/\[.*\]$/, '').endsWith(title));
  return live.filter(({ title }) => !isIgnored(title)).map((test) => nameOf(lostTest(test, 'skipped')));
}
