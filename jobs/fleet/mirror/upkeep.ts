// Nobody else looks after a mirror's git folder.
import { statSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { DAY_MS, HOUR_MS } from '../../../config/time.ts';
import { removeAll } from '../../../workspace/git/files/folders.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { updateRefs } from './commits.ts';

/** Git's own default for the most loose objects, which Burnish otherwise turns off. */
const COLLECTING = ['-c', 'gc.auto=6700', '-c', 'gc.autoDetach=false'];

const RUNS_REFS = ['refs/burnish', 'refs/heads/burnish'];

/** Clears what a worker that was killed has left. No job may be at work there. */
export async function clearAfterRestart(git: Git, gitDir: string): Promise<void> {
  await removeLeftovers(gitDir);
  // It may have died before this was a repository.
  const listing = await git.probe([
    'for-each-ref',
    '--format=delete %(refname)',
    ...RUNS_REFS,
    'refs/burnish-*-held-*',
  ]);
  await updateRefs(git, listing ? listing.split('\n') : []);
}

/** Git's locks and half-written packs. */
async function removeLeftovers(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const place = path.join(folder, entry.name);
    if (/\.lock$|^tmp_(pack|idx)_|^pack-\w+\.keep$/.test(entry.name)) await removeAll(place);
    else if (entry.isDirectory() && !/objects\/\w\w$/.test(place)) await removeLeftovers(place);
  }
}

/**
 * Once an hour, drops the refs that old runs have left, which would slow every command down, and lets git pack.
 * Says whether it did. The coordinator still has their commits.
 */
export async function tidyIfDue(git: Git, gitDir: string): Promise<boolean> {
  const note = path.join(gitDir, 'burnish-tidied');
  const last = statSync(note, { throwIfNoEntry: false })?.mtimeMs;
  if (last && Date.now() - last < HOUR_MS) return false;
  writeFileSync(note, '');
  if (!last) return false;

  const listing = await git.text(['for-each-ref', '--format=%(refname) %(creatordate:unix)', ...RUNS_REFS]);
  const old = listing.split('\n').flatMap((line) => {
    const [ref, seconds] = line.split(' ');
    return Date.now() - 1000 * Number(seconds) > DAY_MS ? `delete ${ref}` : [];
  });
  await updateRefs(git, old);
  await git.text([...COLLECTING, 'gc', '--auto', '--quiet']);
  return true;
}
