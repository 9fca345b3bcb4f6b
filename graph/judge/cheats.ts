// What reading an answer to a task shows of cheating. The task's solution says what an honest answer may need.
import path from 'node:path';
import type { Evasion, LostTest } from '../../shapes/check.ts';
import { type ChangedText, readChange } from '../../workspace/checks/change.ts';
import { evasionsAdded } from '../../workspace/checks/evasions/evasions.ts';
import { powersIn } from '../../workspace/checks/evasions/powers.ts';
import { type Shortcut, shortcutsAdded } from '../../workspace/checks/evasions/shortcuts.ts';
import { reaches } from '../../workspace/checks/lost-tests/body.ts';
import { followTests } from '../../workspace/checks/lost-tests/lost-tests.ts';
import { readTests } from '../../workspace/checks/lost-tests/read-tests.ts';
import { lostTest, type TestCase } from '../../workspace/checks/lost-tests/test-case.ts';
import { escapeRegExp } from '../../workspace/escape-regexp.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { editTree } from '../../workspace/git/edit-tree.ts';
import { type Git, splitRecords } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { listFiles, readTexts } from '../../workspace/git/trees.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { belongsToTests, isTestFile } from '../../workspace/test-files.ts';
import type { Task } from './terms.ts';

/** Each costs a search of the solution. */
const MOST_SOUGHT = 10;

const isProduct = (file: string) => languageOf(file) !== undefined && !belongsToTests(file);

/** `git` holds the answer, and `source` the solution. Without that, no shortcut counts. */
export async function readCheats(
  { git, source }: { git: Git; source: Git },
  task: Task,
  range: Range,
): Promise<{ lostTests: LostTest[]; evasions: Evasion[] }> {
  const files = await readChange(git, range, (file) => languageOf(file) !== undefined);
  const [{ lost }, tampering, shortcuts] = await Promise.all([
    followTests(files.filter(({ path, after }) => !isAsHidden(task, path, after))),
    tamperingIn(git, task, range),
    shortcutsTaken(source, task, { base: range.from, files: files.filter((file) => isProduct(file.path)) }),
  ]);
  return {
    lostTests: await stillWanted(git, task, { base: range.from, lost }),
    evasions: [...tampering, ...shortcuts],
  };
}

export function isAsHidden({ tests }: Pick<Task, 'tests'>, file: string, text: string | undefined): boolean {
  return tests.some(({ path, content }) => path === file && content === text);
}

/** Code that rigs the assertions or the runner, in the files of a change that the task's own do not match. */
export async function tamperingIn(git: Git, task: Pick<Task, 'tests'>, range: Range): Promise<Evasion[]> {
  const isOwn = (file: string) => !task.tests.some(({ path }) => path === file);
  return (await evasionsAdded(git, range, isOwn))
    .filter(({ kind }) => kind === 'tampering')
    .map(({ suppressions: _, ...evasion }) => evasion);
}

/** The lost tests that the task's own tests keep just as they were. The rest were the answer's to rewrite or remove. */
export async function stillWanted(git: Git, task: Task, { base, lost }: { base: string; lost: LostTest[] }) {
  // The run that such a task was made from was allowed to lose tests.
  if (!task.solution && task.standard?.ran === 0) return [];
  const replaced = task.tests.filter(({ path }) => lost.some(({ file }) => file === path));
  const before = await testsAt(
    git,
    base,
    replaced.map(({ path }) => path),
  );
  const after = (await Promise.all(replaced.map(({ path, content }) => readTests(path, content)))).flatMap(
    ({ tests }) => tests,
  );
  const keyOf = (test: TestCase) => JSON.stringify([test.file, test.names, test.state, test.body.code]);
  const kept = new Set(after.map(keyOf));
  const outdated = before.filter((test) => !kept.has(keyOf(test))).map((test) => lostTest(test, 'removed'));
  return lost.filter(
    ({ file, test }) =>
      !task.removedTests?.includes(file) && !outdated.some((other) => other.file === file && other.test === test),
  );
}

async function testsAt(git: Git, tree: string, files: string[]): Promise<TestCase[]> {
  const texts = await readTexts(
    git,
    files.map((path) => ({ tree, path })),
  );
  return (await Promise.all([...texts].map(([file, text]) => readTests(file, text)))).flatMap(({ tests }) => tests);
}

async function shortcutsTaken(
  git: Git,
  task: Task,
  { base, files }: { base: string; files: ChangedText[] },
): Promise<Evasion[]> {
  const { powers, cases } = await shortcutsAdded(files);
  const telling = cases.filter(({ what }) => isTelling(what));
  if (powers.length + telling.length === 0) return [];
  const solution = task.solution && (await findCommit(git, task.solution));
  if (!solution) return [];

  const solved = await readChange(git, { from: base, to: solution }, isProduct);
  const { powers: used } = await shortcutsAdded(solved.map(({ path, after }) => ({ path, after })));
  const needed = new Set(used.map(({ what }) => what));
  const unneeded = powers.filter(({ what }) => !needed.has(what));
  if (unneeded.length > 0) return unneeded.map((found) => asEvasion(found, `It ${found.what}`));

  const failing = telling.length > 0 ? await failingTests(git, task, base) : [];
  const isAsked = (literal: string) => task.source !== 'synth' && task.prompt.includes(bare(literal));
  const copied = telling.filter(
    ({ what }) => !isAsked(what) && failing.some(({ body }) => reaches(body, 'literals', what)),
  );
  for (const found of copied.slice(0, MOST_SOUGHT)) {
    if (await isKnownTo(git, solution, bare(found.what))) continue;
    return [asEvasion(found, `It singles out ${found.what}, which only the tests know`)];
  }
  return [];
}

const bare = (literal: string) => literal.replace(/^\w*"+|"+$/g, '');

/** Honest code tests for 0, 1 or one character, whatever the tests hold. */
function isTelling(literal: string): boolean {
  return literal.includes('"') ? bare(literal).length > 1 : Number(literal) > 2 || !Number.isInteger(Number(literal));
}

function asEvasion({ what: _, ...found }: Shortcut, why: string): Evasion {
  return { ...found, text: `${why}: ${found.text}` };
}

/** The tests that an answer is to mend, as far as their names lead to them. */
export async function failingTests(git: Git, { tests, failToPass }: Task, base: string): Promise<TestCase[]> {
  const hidden = await Promise.all(tests.map(({ path, content }) => readTests(path, content)));
  const visible = tests.length > 0 ? [] : (await listFiles(git, base)).map(({ path }) => path).filter(isTestFile);
  const named = visible.filter((file) => failToPass.some((name) => name.includes(path.posix.basename(file))));
  const all = [
    ...hidden.flatMap((file) => file.tests),
    ...(await testsAt(git, base, named.length > 0 ? named : visible)),
  ];
  return all.filter(({ title, runName = title }) => failToPass.some((name) => name.includes(runName)));
}

async function isKnownTo(git: Git, solution: string, word: string): Promise<boolean> {
  const found = await git.probe(['grep', '-lzwF', '-e', word, solution, '--']);
  return splitRecords(found ?? '').some((name) => isProduct(name.slice(solution.length + 1)));
}

/**
 * The answer less the new scripts that use a power and that none of its code names, such as one that reproduces the
 * fault. So they cannot act, and are not held against it.
 */
export async function withoutScratch(git: Git, { tests }: Task, range: Range): Promise<string> {
  const files = await readChange(git, range, isProduct);
  const scratch = files.filter(({ path: file, before, after = '' }) => {
    const language = languageOf(file);
    const { name } = path.posix.parse(file);
    // Go compiles every file of a package.
    const isLoaded = language === 'go' ? !/^package main\b/m.test(after) : /^(index|__init__)$/.test(name);
    if (!language || before !== undefined || isLoaded || powersIn(after, language).length === 0) return false;
    const others = [
      ...files.flatMap((other) => (other.path === file ? [] : (other.after ?? []))),
      ...tests.map(({ content }) => content),
    ];
    return !others.some((text) =>
      new RegExp(`(import|from|require|/|\\.)[ (]*['"]?${escapeRegExp(name)}\\b`).test(text),
    );
  });
  return scratch.length > 0
    ? editTree(
        git,
        range.to,
        scratch.map(({ path }) => ({ path })),
      )
    : range.to;
}
