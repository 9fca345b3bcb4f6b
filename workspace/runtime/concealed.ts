import path from 'node:path';
import type { Git } from '../git/git.ts';
import { listFiles } from '../git/trees.ts';
import type { IsHidden } from '../paths.ts';
import { realPathOf } from '../sandbox/mounts.ts';

/** Each is a mount, and mounts slow every command down. */
const MOST_PATHS = 500;

/** What `.burnishignore` hides of `commit` and of `others`, as few paths as cover it, shallowest first. */
export async function hiddenPaths(
  git: Git,
  { commit, others, isHidden }: { commit: string; others: string[]; isHidden: IsHidden },
) {
  const tracked = (await listFiles(git, commit)).map((file) => file.path).filter(isHidden);
  const topmost = (file: string): string => {
    const folder = path.dirname(file);
    return folder !== '.' && isHidden(`${folder}/`) ? topmost(folder) : file;
  };
  const paths = [...new Set([...others.filter(isHidden), ...tracked].map(topmost))];
  const depth = (file: string) => file.split('/').length;
  return { paths: paths.sort((a, b) => depth(a) - depth(b)).slice(0, MOST_PATHS), inHistory: tracked.length > 0 };
}

/** Those of `paths` that are in `root` now, with no link on the way that a mount would follow. */
export function presentIn(root: string, paths: string[]): string[] {
  return paths.map((file) => path.resolve(root, file)).filter((file) => realPathOf(file) === file);
}
