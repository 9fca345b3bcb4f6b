import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { messageOf, Problem } from '../../config/problem.ts';
import { splitRecords } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';

/**
 * Gives a worktree the packages installed in the user's checkout, for projects with no `setup` command.
 * They are copied, not linked: a workspace link must lead to the worktree's code, and no write may reach the checkout.
 */
export async function copyInstalledPackages(repository: Repository, worktreeRoot: string): Promise<void> {
  const untracked = splitRecords(await repository.git.text(['ls-files', '-z', '--others', '--directory']));
  for (const folder of untracked.filter((entry) => path.basename(entry) === 'node_modules')) {
    const source = path.resolve(repository.root, folder);
    const destination = path.resolve(worktreeRoot, folder);
    if (!existsSync(source) || !existsSync(path.dirname(destination)) || existsSync(destination)) continue;
    try {
      // cp is several times faster than fs.cp, and shares blocks where the file system can.
      await promisify(execFile)('cp', ['-RPp', await realpath(source), destination]);
    } catch (error) {
      throw new Problem(
        'unavailable',
        `Could not copy ${source}: ${messageOf(error)} Set checks.setup to install instead.`,
      );
    }
  }
}
