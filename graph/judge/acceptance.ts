import { rmSync, writeFileSync } from 'node:fs';
import { codeOf, Problem } from '../../config/problem.ts';
import { type CheckResult, type LostTest, RUNNER_CHECKS } from '../../shapes/check.ts';
import type { AcceptanceFile } from '../../shapes/run.ts';
import type { Checks } from '../../workspace/checks/checks.ts';
import { newFailures } from '../../workspace/checks/compare/new-violations.ts';
import { type Runs, unrunAcceptance } from '../../workspace/checks/lost-tests/unrun.ts';
import { talliesOf } from '../../workspace/checks/parse/tally.ts';
import { atEntry } from '../../workspace/confined-file.ts';
import { type Edit, editTree } from '../../workspace/git/edit-tree.ts';
import { confine } from '../../workspace/paths.ts';
import { isSameFile } from '../../workspace/test-files.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import type { Checking } from './baseline.ts';

export function asEdits(files: AcceptanceFile[]): Edit[] {
  return files.map(({ path, content }) => ({ path, text: content }));
}

/** Writes a request's acceptance tests, undoing whatever was done to them since. */
export async function writeAcceptance(worktree: Worktree, files: AcceptanceFile[]): Promise<void> {
  for (const file of files) {
    const relative = await confine(worktree.root, file.path);
    const refusal = (fault: string) =>
      new Problem('invalid', `The acceptance file ${file.path} ${fault}. Make a new request with another path.`);
    if (await worktree.ignores(relative)) throw refusal('is ignored by git, and would be missing from the commit');
    try {
      const replace = (entry: string) => {
        rmSync(entry, { force: true });
        writeFileSync(entry, file.content, { flag: 'wx' });
      };
      atEntry({ root: worktree.root, file: relative }, replace, { makeFolders: true });
    } catch (error) {
      throw refusal(`cannot be written (${codeOf(error)})`);
    }
  }
}

/** Tests that pass before the work is done would prove nothing about it. */
export async function requireFailingAcceptance(checks: Checks, baseline: CheckResult[]): Promise<CheckResult> {
  const result = await checks.run('test', { on: 'acceptance', whole: true });
  const before = baseline.find((check) => check.name === 'test');
  const canCompare = before?.status === 'failed' && result.failures.length > 0;
  const fails = canCompare ? newFailures(result.failures, before.failures).length > 0 : result.status === 'failed';
  if (fails) return result;
  throw new Problem(
    'invalid',
    `The acceptance tests do not fail at the base, so they would prove nothing. Check that \`${result.command}\` ` +
      'picks them up and that they test the new behaviour, then make a new request.',
  );
}

/** The acceptance tests that a green attempt did not run, although the checks pick their files up. */
export async function unrunAcceptanceTests(
  { repository, checks }: Checking,
  { base, acceptance = [] }: { base: string; acceptance?: AcceptanceFile[] },
  runs: Runs,
): Promise<LostTest[]> {
  const unrun = await unrunAcceptance(acceptance, runs);
  if (unrun.length === 0) return [];

  // A file that the checks pass over at the base too is not the Coder's doing.
  const results = await checks.runAll('acceptance', await editTree(repository.git, base, asEdits(acceptance)));
  const atBase = { base: runs.base, now: talliesOf(results) };
  const neverRun = await unrunAcceptance(acceptance, atBase);
  const unloaded = results
    .filter(({ name }) => RUNNER_CHECKS.includes(name))
    .flatMap(({ failures }) => failures.flatMap(({ file, test }) => (!test && file) || []));
  return unrun.filter(
    ({ file, test }) =>
      unloaded.some((reported) => isSameFile(file, reported)) ||
      !neverRun.some((other) => other.file === file && other.test === test),
  );
}
