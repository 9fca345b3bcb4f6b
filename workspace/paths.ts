import { lstat, realpath } from 'node:fs/promises';
import path from 'node:path';
import ignore from 'ignore';
import { Problem } from '../config/problem.ts';
import { findFile, readTextFile } from '../config/text-file.ts';

/** The folder in which tools show long output that was saved. It is no part of the worktree. */
export const SAVED_OUTPUT = '.burnish-output';

/** Where the files of `SAVED_OUTPUT` really are. */
export function savedOutputFolder({ stateFolder }: { stateFolder: string }): string {
  return path.join(stateFolder, 'output');
}

/** Whether `.burnishignore` hides a path, given from the repository's root. */
export type IsHidden = (file: string) => boolean;

export async function loadHidden(checkout: string): Promise<IsHidden> {
  const file = await findFile(checkout, '.burnishignore');
  const patterns = file && (await readTextFile(file));
  if (!patterns) return () => false;
  // A letter saved in a legacy encoding cannot be read. It matches any letter, so that its file stays hidden.
  const matcher = ignore({ allowRelativePaths: true }).add(patterns.normalize().replaceAll('\uFFFD', '?'));
  return (candidate) => matcher.ignores(candidate.normalize());
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Whether a relative path names a file of the project, by its text alone. */
export function isProjectPath(file: string): boolean {
  const parts = path.normalize(file).split(path.sep);
  const isForbidden = (part: string) => part === '..' || part.toLowerCase() === '.git';
  return !path.isAbsolute(file) && !file.includes('\0') && !parts.some(isForbidden);
}

/** Where `file` really is, from `root`, with links followed. Throws if that is outside `root`, or in git's data. */
export async function confine(root: string, file: string): Promise<string> {
  const written = path.relative(root, path.resolve(root, file));
  const real = isProjectPath(written) && (await followLinks(path.join(root, written)));
  const relative = real && path.relative(await realpath(root), real);
  if (relative === false || relative === undefined || !isProjectPath(relative)) {
    throw new Problem(
      'invalid',
      `${file} is outside the project's files. Give a path from its root, such as src/app.ts.`,
    );
  }
  return relative;
}

/** Like realpath, for a path whose end need not exist yet. Undefined for a link that leads nowhere. */
async function followLinks(file: string): Promise<string | undefined> {
  const exists = await lstat(file).then(Boolean, () => false);
  if (exists) return realpath(file).catch(() => undefined);
  const folder = await followLinks(path.dirname(file));
  return folder && path.join(folder, path.basename(file));
}
