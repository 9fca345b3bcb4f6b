import { Problem } from '../../config/problem.ts';
import type { Evidence } from '../../graph/judge/judge.ts';
import type { Change, Terms } from '../../graph/judge/terms.ts';
import { requireHomeOutside, tryFetch } from '../../graph/workspace.ts';
import type { Watch } from '../../graph/worktrees.ts';
import type { Project } from '../../jobs/project.ts';
import { Outcome } from '../../shapes/outcome.ts';
import { isUnderWay } from '../../shapes/run.ts';
import type { RunRow } from '../../store/tables/runs.ts';
import { commitMessage } from '../../workspace/git/commit-message.ts';
import {
  commitTree,
  findCommit,
  isCheckedOut,
  keepRef,
  resolveCommit,
  rewriteBranch,
  treeOf,
} from '../../workspace/git/refs.ts';
import { replayCommits } from '../../workspace/git/replay.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { judgeCommits } from '../score/judging.ts';
import { headsOf, independent, listCommits } from './heads.ts';
import { join, peoplesCommits, peoplesHeadsOf, withoutRun } from './join.ts';

export type Refresh = { id: string; branch: string; onto: string } & (
  | { status: 'current' | 'merged' }
  /** `reason` says why the Coder did not resolve it. */
  | { status: 'conflict'; files: string[]; reason?: string }
  /** `resolved` are the files whose conflicts the Coder resolved. */
  | ({ status: 'refreshed' | 'rejected'; commit: string; how: Moved['how']; resolved?: string[] } & Evidence)
);

/** A branch on its new base. `below` are new commits under its tip. */
type Moved = { how: 'rebase' | 'merge'; commit: string; below: string[] } & Pick<Change, 'from' | 'merge'>;

interface Options extends Watch {
  target: string;
  /** The run's kept work is only an unfinished merge, which this may make needless. */
  despiteWork?: boolean;
}

/** Brings a delivered branch up to date and checks it again. The branch moves only if all is well. No model is called, and no reward given. */
export async function refreshRun(
  project: Project,
  id: string,
  { target, despiteWork, ...watch }: Options,
): Promise<Refresh> {
  const { store, repository } = project;
  const { git } = repository;
  const warn = (text: string) => watch.log.event({ type: 'warning', text });
  await requireHomeOutside(project);
  const run = await store.runs.row(id);
  const { branch, commit, tip, heads } = await requireMovable(project, run, { warn, despiteWork });
  for (const text of await tryFetch(project, target)) await warn(text);
  const onto = await resolveCommit(git, target);
  const subject = { id, branch, onto };
  const moveBranch = async (to: string) => {
    if (await rewriteBranch(repository, { branch, from: tip, to })) return;
    throw new Problem(
      'conflict',
      `${branch} was checked out or moved meanwhile. Switch away from it, and refresh again.`,
    );
  };

  const parents = await independent(git, [...heads, onto]);
  if (parents.every((parent) => parent === onto)) return { ...subject, status: 'merged' };
  if (parents.length === 1) {
    // A refresh that was killed may have stored its result and not moved the branch.
    if (heads.includes(commit)) await moveBranch(commit);
    return { ...subject, status: 'current' };
  }

  const message = commitMessage(`Merge ${target} into ${branch}`, { runId: id, candidate: 1 });
  const moved =
    (await rebased(repository, run, { heads, onto })) ??
    (await merged(repository, id, { heads, parents, onto, message }));
  // The target has gone on from a squash of the branch, or from a copy.
  const hasLanded = Outcome.parse(run.outcome).landed && heads.every((head) => head === commit);
  if (Array.isArray(moved) && hasLanded) return { ...subject, status: 'merged' };
  if (Array.isArray(moved)) return { ...subject, status: 'conflict', files: moved };
  const { how, from, merge, below } = moved;
  if ((await treeOf(git, moved.commit)) === (await treeOf(git, onto))) return { ...subject, status: 'merged' };
  await keepRef(repository, `${id}/on-${onto.slice(0, 12)}`, moved.commit, below);

  const change = { from, to: moved.commit, merge, label: `the ${how}d branch` };
  const terms = await termsOf(project, run);
  // People's lines that could not be told from the run's are in the change, and were on the branch before.
  if (how === 'merge') terms.gateBase ??= heads[0];
  const verdict = await judgeCommits({ ...project, ...watch, pool: 'refresh' }, change, terms);
  if (verdict.status !== 'judged') throw verdict.problem;
  const checked = { ...verdict.evidence, commit: moved.commit, how };
  if (!verdict.accepted) return { ...subject, status: 'rejected', ...checked };
  await store.runs.rebase(run, { base: onto, commit: moved.commit }, target);
  await moveBranch(moved.commit);
  return { ...subject, status: 'refreshed', ...checked };
}

/** Only a plain row of the run's own commits is ever rewritten. */
async function rebased(
  repository: Repository,
  { id, base }: RunRow,
  { heads, onto }: { heads: string[]; onto: string },
): Promise<Moved | undefined> {
  const commits = await listCommits(repository.git, [...heads, `^${base}`]);
  const [tip, ...others] = heads;
  if (
    !tip ||
    others.length > 0 ||
    commits.some(({ runId, isPersons, isMerge }) => runId !== id || isPersons || isMerge)
  )
    return undefined;
  const replay = await replayCommits(repository, { base, tip, onto });
  if (replay.status === 'conflict') return undefined;
  return { how: 'rebase', commit: replay.commits.at(-1) ?? onto, from: onto, below: replay.commits.slice(0, -1) };
}

/** Gives the files that conflict, if any do. */
async function merged(
  repository: Repository,
  runId: string,
  { heads, parents, onto, message }: { heads: string[]; parents: string[]; onto: string; message: string },
): Promise<Moved | string[]> {
  const { git } = repository;
  const joined = await join(repository, parents, onto);
  if (joined.conflicts.length > 0) return [...new Set(joined.conflicts.map(({ file }) => file))];
  const branch = { runId, base: onto, heads };
  return {
    how: 'merge',
    commit: await commitTree(git, { tree: await treeOf(git, joined.commit), parent: parents, message }),
    from: await withoutRun(repository, branch),
    merge: { base: onto, peoplesHeads: await peoplesHeadsOf(git, branch) },
    below: await peoplesCommits(git, branch),
  };
}

/**
 * The acceptance tests are no part of them: they are in the commits now, and may rightly have been merged with newer
 * changes. Nor are guards, since no line is new.
 */
async function termsOf(
  { store }: Project,
  { id: runId, candidate, allowLostTests, allowCheckChanges }: RunRow,
): Promise<Omit<Terms, 'baselineScope'>> {
  const attempts = (await store.attempts.of(runId)).filter((attempt) => attempt.candidate === candidate);
  return {
    allowLostTests,
    allowCheckChanges,
    gateBase: (await store.runs.terms(runId)).scope?.gateBase,
    dismissed: attempts.flatMap(({ review }) => review?.dismissed ?? []).map(({ duplicate }) => duplicate),
  };
}

async function requireMovable(
  project: Project,
  run: RunRow,
  { warn, despiteWork }: { warn(text: string): Promise<void>; despiteWork?: boolean },
) {
  const { store } = project;
  const { git } = project.repository;
  const { id, status, branch, commit, work } = run;
  if (!branch || !commit) {
    throw new Problem(
      'conflict',
      `Run ${id} is ${status}. Only one that has succeeded can be refreshed: see it through first.`,
    );
  }
  // Its kept work is on the old base, and to go on from it would undo the rebase.
  if ((work && !despiteWork) || isUnderWay(status)) {
    throw new Problem(
      'conflict',
      `Run ${id} has a follow-up that is ${status}. See it through, or rebase ${branch} with git.`,
    );
  }
  const batch = await store.batches.ofRun(id);
  if (batch && branch === (await store.batches.get(batch.migrationId)).branch) {
    throw new Problem('conflict', `Run ${id} is one batch on ${branch}, beside others. Rebase that branch with git.`);
  }
  const tip = await findCommit(git, `refs/heads/${branch}`);
  if (!tip)
    throw new Problem('conflict', `The branch ${branch} is gone. To bring it back: git branch ${branch} ${commit}`);
  const heads = await headsOf(project, run, { own: commit, warn });
  // A batch lands as one commit, which would swallow theirs.
  if (batch && !heads.every((head) => head === commit)) {
    throw new Problem(
      'conflict',
      `${branch} has commits that the run did not make, so it is yours now. Rebase it with git.`,
    );
  }
  if (await isCheckedOut(git, branch)) {
    throw new Problem('conflict', `${branch} is checked out. Switch to another branch first.`);
  }
  return { branch, commit, tip, heads };
}
