import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import { secretsIn } from '../../config/secrets/scrub.ts';
import { decodeText } from '../../config/text-file.ts';
import { splitRecords } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { globMatcher } from '../globs.ts';
import { confine, isProjectPath } from '../paths.ts';

/** What `checks.copyFiles` names in the checkout: files that the checks need and no commit holds. */
export interface CopiedFiles {
  paths: string[];
  unmatched: string[];
  secrets: string[];
  /** Changes when one of them does. */
  digest: string;
}

const LARGEST_READ = 1_000_000;

export async function findCopiedFiles({ root, git }: Repository, patterns: string[]): Promise<CopiedFiles> {
  const paths = new Set<string>();
  const unmatched: string[] = [];
  let untracked: string[] | undefined;
  for (const pattern of patterns) {
    if (isProjectPath(pattern) && path.resolve(root, pattern) !== root && existsSync(path.join(root, pattern))) {
      paths.add(path.normalize(pattern));
      continue;
    }
    untracked ??= splitRecords(await git.text(['ls-files', '-z', '--others', '--directory']));
    const matches = untracked.filter(globMatcher(pattern)).filter((file) => existsSync(path.join(root, file)));
    for (const match of matches) paths.add(match);
    if (matches.length === 0) unmatched.push(pattern);
  }

  const digest = createHash('sha1');
  const secrets: string[] = [];
  for (const file of paths) {
    const found = await stat(path.join(root, file));
    const bytes = found.isFile() && found.size <= LARGEST_READ ? await readFile(path.join(root, file)) : undefined;
    digest.update(`${file}\0`).update(bytes ?? `${found.mtimeMs}`);
    if (bytes) secrets.push(...secretsIn(path.basename(file), decodeText(bytes)));
  }
  return { paths: [...paths], unmatched, secrets, digest: digest.digest('hex') };
}

export async function copyFiles(
  { paths, unmatched }: CopiedFiles,
  { from, to }: { from: string; to: string },
): Promise<void> {
  if (unmatched.length > 0) {
    throw new Problem(
      'unavailable',
      `checks.copyFiles names ${unmatched.join(', ')}, which the checkout ${from} lacks. Give a path from its root, or remove the entry from burnish.json.`,
    );
  }
  for (const file of paths) {
    // Not forced: where the commit has the file, its version counts.
    await cp(path.join(from, file), path.join(to, await confine(to, file)), {
      recursive: true,
      dereference: true,
      force: false,
    });
  }
}
