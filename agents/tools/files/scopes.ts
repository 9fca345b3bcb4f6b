import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../../config/problem.ts';
import { entryAt } from '../../../workspace/paths.ts';
import type { Worktree } from '../../../workspace/worktree.ts';

const DOT_FILES = ['--hidden', '--glob=!.git'];
const ONLY_GITIGNORE = [
  '--no-ignore-parent',
  '--no-ignore-global',
  '--no-ignore-dot',
  '--no-ignore-exclude',
  '--no-require-git',
];

/**
 * The flags of the ripgrep runs that together see what a snapshot would hold. ripgrep does not know that git keeps a
 * tracked file whatever .gitignore says, so a project that has such files takes a second run for them.
 */
export function searchScopes(worktree: Worktree): () => Promise<string[][]> {
  const notIgnored = [...DOT_FILES, ...ONLY_GITIGNORE, '--ignore-file', worktree.excludesFile];
  const inputs = [path.join(worktree.stateFolder, 'index'), path.join(worktree.root, '.gitignore')];
  let known: { stamp: string; scopes: Promise<string[][]> } | undefined;

  async function findScopes(): Promise<string[][]> {
    const files = await trackedButIgnored(worktree);
    if (files.length === 0) return [notIgnored];
    const ignoreFile = path.join(worktree.stateFolder, 'tracked-but-ignored');
    await writeFile(ignoreFile, ignoringAllBut(files));
    return [notIgnored, [...DOT_FILES, '--no-ignore', '--ignore-file', ignoreFile]];
  }

  return async () => {
    const stamp = inputs.map((file) => entryAt(file)?.ctimeMs).join();
    if (known?.stamp !== stamp) known = { stamp, scopes: findScopes() };
    return known.scopes.catch((error: unknown) => {
      known = undefined;
      throw error;
    });
  };
}

async function trackedButIgnored(worktree: Worktree): Promise<string[]> {
  const signal = AbortSignal.timeout(20_000);
  return worktree.trackedButIgnored(signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new Problem('unavailable', 'git cannot read a .gitignore. See with run that each is an ordinary file.');
  });
}

function ignoringAllBut(files: string[]): string {
  const kept = new Set<string>();
  for (const file of files) {
    for (let entry = file; entry !== '.' && !kept.has(entry); entry = path.dirname(entry)) kept.add(entry);
  }
  const literally = (entry: string) => entry.replace(/[\\*?[\]{} ]/g, '\\$&').replace(/[\r\n]/g, '?');
  return ['*', ...[...kept].map((entry) => `!/${literally(entry)}`)].join('\n');
}
