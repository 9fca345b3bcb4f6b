import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { type Git, splitRecords } from '../../workspace/git/git.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { listFiles, readBlobs } from '../../workspace/git/trees.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { confine, type IsHidden } from '../../workspace/paths.ts';

export interface Source {
  path: string;
  bytes: Buffer;
}

export interface Wanted {
  /** Beside the usual files. */
  globs: string[];
  isHidden: IsHidden;
}

const USUAL = ['learnings.md', 'changelog.md'];

export async function committedDocuments(git: Git, commit: string | undefined, wanted: Wanted): Promise<Source[]> {
  if (!commit) return [];
  const isDocument = documentMatcher(wanted);
  const files = (await listFiles(git, commit)).filter((file) => isDocument(file.path));
  const blobs = await readBlobs(
    git,
    files.map(({ blob }) => blob),
  );
  return files.map((file) => ({ path: file.path, bytes: blobs.get(file.blob) ?? Buffer.alloc(0) }));
}

/** The documents as they are saved in the user's checkout. One at its root counts even if git ignores it. */
export async function savedDocuments({ root, git }: Repository, wanted: Wanted): Promise<Source[]> {
  const unignored = async (...paths: string[]) =>
    splitRecords(await git.text(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...paths]));
  const names = new Set([...(await readdir(root)), ...(wanted.globs.length > 0 ? await unignored() : [])]);

  const sources: Source[] = [];
  for (const name of [...names].filter(documentMatcher(wanted)).sort()) {
    // A link must not bring a file from outside, a hidden one or an ignored one into a prompt.
    const real = await confine(root, name).catch(() => undefined);
    if (!real || (real !== name && (wanted.isHidden(real) || (await unignored(real)).length === 0))) continue;
    const file = path.join(root, real);
    if ((await stat(file).catch(() => undefined))?.isFile()) sources.push({ path: name, bytes: await readFile(file) });
  }
  return sources;
}

function documentMatcher({ globs, isHidden }: Wanted): (file: string) => boolean {
  const matchers = globs.map((glob) => globMatcher(glob.toLowerCase().replaceAll('\\', '/')));
  return (file) => {
    const name = file.toLowerCase();
    return (USUAL.includes(name) || matchers.some((matches) => matches(name))) && !isHidden(file);
  };
}
