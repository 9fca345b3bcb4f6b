import type { Git } from './git.ts';
import { summariseLockfiles } from './lockfile-diffs.ts';
import { changedFiles } from './trees.ts';

export interface Range {
  from: string;
  to: string;
}

/** Plumbing, so that the user's diff settings and external diff programs play no part. */
const DIFF = ['diff-tree', '-r', '--find-renames', '--no-color', '--no-ext-diff', '--no-textconv'];

/** The user's global attributes could call any file binary, and so hide its lines. */
const OWN_ATTRIBUTES = { GIT_CONFIG_PARAMETERS: "'core.attributesFile=/dev/null'", GIT_ATTR_NOSYSTEM: '1' };

/** The whole change, byte for byte, in a form that `git apply` takes. */
export function patchOf(git: Git, { from, to }: Range): Promise<Buffer> {
  return git.bytes([...DIFF, '--patch', '--binary', from, to], { env: OWN_ATTRIBUTES });
}

/** Only the changed lines, and the blobs that they are in. `args` name the trees, and may end in pathspecs. */
export function patchWithoutContext(git: Git, args: string[], input?: string): Promise<string> {
  const options = ['--patch', '--unified=0', '--text', '--full-index', '--ignore-submodules'];
  return git.text([...DIFF, ...options, ...args], { input, env: { ...OWN_ATTRIBUTES, GIT_LITERAL_PATHSPECS: '0' } });
}

export function diffstatOf(git: Git, { from, to }: Range): Promise<string> {
  return git.text([...DIFF, '--stat=100', from, to], { env: OWN_ATTRIBUTES });
}

/** The change as a model reads it: without hidden files, and with lockfiles summarised. */
export async function visibleDiff(git: Git, { from, to }: Range, isHidden: (path: string) => boolean): Promise<string> {
  const hidden = (await changedFiles(git, from, to)).filter((file) => isHidden(file.path));
  const exclusions = hidden.map((file) => `:(exclude,literal)${file.path}`);
  const diff = await git.text([...DIFF, '--patch', from, to, '--', ...exclusions], {
    env: { ...OWN_ATTRIBUTES, GIT_LITERAL_PATHSPECS: '0' },
  });
  return summariseLockfiles(diff);
}
