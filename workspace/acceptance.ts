import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, Problem } from '../config/problem.ts';
import type { CheckResult } from '../store/shapes/check.ts';
import type { AcceptanceFile } from '../store/shapes/run.ts';
import type { Checks } from './checks/checks.ts';
import { newFailures } from './checks/new-violations.ts';
import { confine } from './paths.ts';
import type { Worktree } from './worktree.ts';

/** Writes a request's acceptance tests, undoing whatever was done to them since. */
export async function writeAcceptance(worktree: Worktree, files: AcceptanceFile[]): Promise<void> {
  for (const file of files) {
    const relative = await confine(worktree.root, file.path);
    const target = path.join(worktree.root, relative);
    const refusal = (fault: string) =>
      new Problem('invalid', `The acceptance file ${file.path} ${fault}. Make a new request with another path.`);
    if (await worktree.ignores(relative)) throw refusal('is ignored by git, and would be missing from the commit');
    try {
      await mkdir(path.dirname(target), { recursive: true });
      await writeFile(target, file.content);
    } catch (error) {
      throw refusal(`cannot be written (${codeOf(error)})`);
    }
  }
}

/** Tests that pass before the work is done would prove nothing about it. */
export async function requireFailingAcceptance(checks: Checks, baseline: CheckResult[]): Promise<void> {
  const result = await checks.run('test', { on: 'acceptance' });
  const before = baseline.find((check) => check.name === 'test');
  const canCompare = before?.status === 'failed' && result.failures.length > 0;
  const fails = canCompare ? newFailures(result.failures, before.failures).length > 0 : result.status === 'failed';
  if (fails) return;
  throw new Problem(
    'invalid',
    `The acceptance tests do not fail at the base, so they would prove nothing. Check that \`${result.command}\` ` +
      'picks them up and that they test the new behaviour, then make a new request.',
  );
}
