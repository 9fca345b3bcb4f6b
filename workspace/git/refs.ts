import { Problem } from '../../config/problem.ts';
import { askLately, askOnce } from './ask-once.ts';
import { type Git, isBusy } from './git.ts';
import { isContention, outwaitingOtherGits } from './locks.ts';
import { lookUp } from './look-up.ts';
import { areWhole, wholeAmong } from './presence.ts';
import { toLines } from './quoting.ts';
import type { Repository } from './repository.ts';

const USUAL_BRANCHES = ['main', 'master', 'trunk'];
export const FETCH_TIMEOUT_MS = 120_000;

/** For a write to one run's own ref, which git itself makes atomic. A coordinator makes too many to put them in a row. */
const alone = ({ exclusively }: Pick<Repository, 'exclusively'>) => (isBusy() ? outwaitingOtherGits : exclusively);

export async function findCommit(git: Git, ref: string): Promise<string | undefined> {
  if (ref.includes('\0')) return undefined;
  if (isBusy() && /^\w[\w./-]*$/.test(ref)) return (await lookUp(git, [`${ref}^{commit}`]).catch(() => []))[0];
  return git.probe(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

export async function resolveCommit(git: Git, ref: string): Promise<string> {
  const commit = await findCommit(git, ref);
  if (commit) return commit;
  throw new Problem(
    'invalid',
    `"${ref}" is not a commit in this repository. Give a branch, tag or hash; fetch it if it is remote.`,
  );
}

export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return (await git.probe(['merge-base', '--is-ancestor', older, newer])) !== undefined;
}

export async function isCheckedOut(git: Git, branch: string): Promise<boolean> {
  return (await git.text(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])) !== '';
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return askOnce(git, [commit], ['rev-parse', `${commit}^{tree}`]);
}

export async function defaultRemote(git: Git): Promise<string | undefined> {
  const remotes = await remotesOf(git);
  return remotes.includes('origin') ? 'origin' : remotes[0];
}

/** The repository's default branch: the remote's where there is one, else the local one. */
export async function defaultTarget(git: Git): Promise<string> {
  return (await findDefaultTarget(git)).target;
}

/** With its tip, where looking for it has shown that. */
export async function findDefaultTarget(git: Git): Promise<{ target: string; tip?: string }> {
  const remote = await defaultRemote(git);
  const remoteHead = remote && (await git.probe(['symbolic-ref', '--short', `refs/remotes/${remote}/HEAD`]));
  const candidates = [
    ...(remoteHead ? [remoteHead] : []),
    ...(remote ? USUAL_BRANCHES.map((branch) => `${remote}/${branch}`) : []),
    ...USUAL_BRANCHES,
  ];
  for (const target of candidates) {
    const tip = await findCommit(git, target);
    if (tip) return { target, tip };
  }
  return { target: (await git.probe(['symbolic-ref', '--short', 'HEAD'])) ?? 'HEAD' };
}

/** By checkout and target, the fetch that waits for its turn. It will do for all who ask before it starts. */
const nextFetches = new Map<string, Promise<unknown>>();

/** Brings a target such as `origin/main` up to date. A local target needs nothing. */
export async function fetchTarget({ root, git, exclusively }: Repository, target: string): Promise<void> {
  const remote = (await remotesOf(git)).find((name) => target.startsWith(`${name}/`));
  if (!remote) return;
  const refspec = `+refs/heads/${target.slice(remote.length + 1)}:refs/remotes/${target}`;
  const args = [
    'fetch',
    '--quiet',
    '--no-tags',
    // The user's fetch settings could otherwise delete their tags, or move their branches.
    '--no-prune',
    '--refmap=',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--',
    remote,
    refspec,
  ];
  const key = `${target} ${root}`;
  const waiting = nextFetches.get(key);
  if (waiting) return void (await waiting);
  const closeToOthers = () => nextFetches.get(key) === fetching && nextFetches.delete(key);
  const fetching: Promise<unknown> = Promise.resolve().then(() =>
    exclusively(() => {
      closeToOthers();
      return git.text(args, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    }),
  );
  nextFetches.set(key, fetching);
  await fetching.finally(closeToOthers);
}

/** Commits `tree` on `parent`, and keeps the commit alive under `refs/burnish/<name>`. */
export async function keepCommit(
  repository: Repository,
  commit: { name: string; tree: string; parent: string | string[]; message: string },
): Promise<string> {
  const sha = await commitTree(repository.git, commit);
  await keepRef(repository, commit.name, sha);
  return sha;
}

export function commitTree(
  git: Git,
  commit: { tree: string; parent: string | string[]; message: string },
): Promise<string> {
  const parents = [commit.parent].flat().flatMap((parent) => ['-p', parent]);
  return git.text(['commit-tree', commit.tree, ...parents], { input: commit.message.replaceAll('\0', '') });
}

/** Keeps `commit` in the database, and under `refs/burnish/<name>` if the checkout has its history. `below` are kept with it. */
export function keepRef(repository: Repository, name: string, commit: string, below: string[] = []): Promise<void> {
  return keepRefs(repository, [{ name, commit }], below);
}

/** By checkout. Each run adds refs, and reading them all would soon take longer than the rest of its keeping. */
const lastKeptRef = new Map<string, string>();

export async function keepRefs(
  { root, checkoutId, git, archive, exclusively }: Repository,
  named: { name: string; commit: string }[],
  below: string[] = [],
): Promise<void> {
  const refs = named.map(({ name, commit }) => ({ ref: `refs/burnish/${name}`, commit }));
  const commits = refs.map(({ commit }) => commit);
  const near = lastKeptRef.get(root);
  const whole = near && (await areWhole(git, commits, [near])) ? new Set(commits) : await wholeAmong(git, commits);
  const due = refs.filter(({ commit }) => whole.has(commit));
  const updates = due.map(({ ref, commit }) => `update ${ref} ${commit}`);
  if (updates.length > 0)
    await alone({ exclusively })(() => git.text(['update-ref', '--stdin'], { input: toLines(updates) }));
  if (checkoutId && due[0]) lastKeptRef.set(root, due[0].ref);
  await archive?.keep([...below.map((commit) => ({ commit, ref: null })), ...refs]);
}

/** Points `branch` at `commit`, unless that would drop someone's commits or move a checkout. Says whether it did. */
export function advanceBranch(repository: Repository, branch: string, commit: string): Promise<boolean> {
  return moveBranch(repository, { branch, to: commit }, async (tip) => {
    return !tip || isAncestor(repository.git, tip, commit);
  });
}

/** Moves `branch` to a rewritten commit, unless it has left `from` or is checked out. Says whether it is there now. */
export function rewriteBranch(
  repository: Repository,
  move: { branch: string; from: string; to: string },
): Promise<boolean> {
  return moveBranch(repository, move, async (tip) => tip === move.from);
}

function moveBranch(
  { git, exclusively }: Repository,
  { branch, to }: { branch: string; to: string },
  mayLeave: (tip: string | undefined) => Promise<boolean>,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  return alone({ exclusively })(async () => {
    const tip = await findCommit(git, ref);
    if (tip === to) return true;
    if (!(await mayLeave(tip))) return false;
    if (tip && (await isCheckedOut(git, branch))) return false;
    try {
      await git.text(['update-ref', ref, to, tip ?? '']);
      return true;
    } catch (error) {
      if (isContention(error)) throw error;
      return false;
    }
  });
}

export async function writeNote({ git, exclusively }: Repository, commit: string, note: string): Promise<void> {
  await exclusively(() => git.text(['notes', '--ref=burnish', 'add', '--force', '--file=-', commit], { input: note }));
}

async function remotesOf(git: Git): Promise<string[]> {
  return (await askLately(git, ['remote'])).split('\n').filter(Boolean);
}
