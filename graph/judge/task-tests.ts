// Reads a task's tests, hidden or in its base.
import path from 'node:path';
import type { LostTest } from '../../shapes/check.ts';
import type { TestFile } from '../../shapes/hidden-tests.ts';
import { readTests } from '../../workspace/checks/lost-tests/read-tests.ts';
import { lostTest, type TestCase } from '../../workspace/checks/lost-tests/test-case.ts';
import type { Git } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { listFiles, readTexts } from '../../workspace/git/trees.ts';
import { isTestFile } from '../../workspace/test-files.ts';
import type { Task } from './terms.ts';

/** What a table or a loop fills in to make a title. */
const PLACEHOLDER = /%[sidfjop#]|\$\{[^}]*\}|\$[\w.]+/;

/** The task's solution, if it has one and `git` holds it. */
export async function solutionIn(git: Git, { solution }: Task): Promise<string | undefined> {
  return solution ? findCommit(git, solution) : undefined;
}

/** Whether an answer has a file just as the task's hidden tests have it. */
export function isAsHidden({ tests }: Pick<Task, 'tests'>, file: string, text: string | undefined): boolean {
  return tests.some(({ path, content }) => path === file && content === text);
}

/** The tests that an answer is to mend, as far as their names lead to them. */
export async function failingTests(git: Git, { tests, failToPass }: Task, base: string): Promise<TestCase[]> {
  const isFailing = (part: string) => failToPass.some((name) => name.includes(part));
  const visible = tests.length > 0 ? [] : (await listFiles(git, base)).filter(({ path }) => isTestFile(path));
  const named = visible.filter((file) => isFailing(path.posix.basename(file.path)));
  const all = await testsIn([...tests, ...(await filesAt(git, base, named.length > 0 ? named : visible))]);
  return all.filter(({ title, runName }) => {
    if (runName !== undefined && isFailing(runName)) return true;
    const parts = title.split(PLACEHOLDER);
    return parts.length > 1 && failToPass.some((name) => hasInOrder(name, parts));
  });
}

function hasInOrder(text: string, parts: string[]): boolean {
  let at = 0;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return true;
}

/** The lost tests that the task's own tests keep just as they were. The rest were the answer's to rewrite or remove. */
export async function stillWanted(git: Git, task: Task, { base, lost }: { base: string; lost: LostTest[] }) {
  // The run that such a task was made from was allowed to lose tests.
  if (!task.solution && task.standard?.ran === 0) return [];
  const replaced = task.tests.filter(({ path }) => lost.some(({ file }) => file === path));
  const keyOf = (test: TestCase) => JSON.stringify([test.file, test.names, test.state, test.body.code]);
  const kept = new Set((await testsIn(replaced)).map(keyOf));
  const before = await testsIn(await filesAt(git, base, replaced));
  const outdated = before.filter((test) => !kept.has(keyOf(test))).map((test) => lostTest(test, 'removed'));
  return lost.filter(
    ({ file, test }) =>
      !task.removedTests?.includes(file) && !outdated.some((other) => other.file === file && other.test === test),
  );
}

async function filesAt(git: Git, tree: string, files: { path: string }[]): Promise<TestFile[]> {
  const wanted = files.map(({ path }) => ({ tree, path }));
  return [...(await readTexts(git, wanted))].map(([path, content]) => ({ path, content }));
}

async function testsIn(files: TestFile[]): Promise<TestCase[]> {
  return (await Promise.all(files.map(({ path, content }) => readTests(path, content)))).flatMap(({ tests }) => tests);
}
