import { randomUUID } from 'node:crypto';
import { VERSION } from '../../config/package-file.ts';
import type { Terms } from '../../graph/judge/terms.ts';
import { checkCommandsOf, requireHomeOutside, targetOf } from '../../graph/workspace.ts';
import { isolationFor } from '../../jobs/fleet/means.ts';
import type { Project } from '../../jobs/project.ts';
import { digestOf } from '../../rewards/datasets/scored/commits.ts';
import type { Commit } from '../../rewards/outcomes/history/commits.ts';
import { isOpaque } from '../../shapes/check.ts';
import type { ScoredCommit, Unscored } from '../../shapes/learning/scored-commit.ts';
import { isAncestor, treeOf, writeNote } from '../../workspace/git/refs.ts';
import { clip } from '../../workspace/shell/clip.ts';
import { judgeCommits } from './judging.ts';
import { commitsOf, whyPassedOver } from './range.ts';

export interface ScoringOptions extends Pick<Terms, 'allowLostTests' | 'allowCheckChanges'> {
  signal: AbortSignal;
  /** The most commits to check. The newest go first, since today's commands are likeliest to run on them. */
  limit: number;
  /** Tries again the commits whose checks could not run. */
  retry?: boolean;
  onChecking?(commit: Commit, position: { number: number; of: number }): void;
}

export interface Scoring {
  /** Oldest first, with those that were scored before. */
  commits: (ScoredCommit & { isNew: boolean })[];
  skipped: (Unscored & { commit: string; subject: string })[];
  /** How many older commits the limit has left for the next time. */
  remaining: number;
}

/** Rewards each commit of a range against its parent. Each is stored as it comes, so a kill loses one at most. */
export async function scoreCommits(project: Project, range: string, options: ScoringOptions): Promise<Scoring> {
  const { store, repository, scrub } = project;
  const commits = await commitsOf(repository.git, range);
  await requireHomeOutside(project);
  const isMerged = await mergedIn(project);
  const ledger = await openLedger(project, { ...options, isMerged });
  const { allowLostTests, allowCheckChanges, signal } = options;
  const guards = await store.lessons.active(repository.id);
  const terms = { allowLostTests, allowCheckChanges, guards, prove: true, baselineScope: randomUUID() };

  const known = new Map<Commit, ScoredCommit | Unscored | undefined>();
  for (const commit of commits) known.set(commit, await ledger.find(commit));
  const open = commits.filter((commit) => !known.get(commit));
  const due = new Set(open.slice(0, options.limit));
  const scoring: Scoring = { commits: [], skipped: [], remaining: open.length - due.size };
  let number = 0;

  async function settle(commit: Commit): Promise<ScoredCommit | Unscored> {
    // Another process may be scoring the same range.
    const meanwhile = await ledger.find(commit);
    if (meanwhile) return meanwhile;
    options.onChecking?.(commit, { number, of: due.size });
    // Whoever merged a commit has allowed what it does to the tests, the checks and the guards.
    const allowed = (await isMerged(commit)) && { allowLostTests: true, allowCheckChanges: true, guards: [] };
    const verdict = await scoreCommit({ ...project, signal }, commit, { ...terms, ...allowed });
    await ledger.save(commit, verdict);
    return verdict;
  }

  // Parents go first, so that each leaves its results as its child's baseline.
  for (const commit of commits.toReversed()) {
    signal.throwIfAborted();
    const isNew = due.has(commit);
    number += Number(isNew);
    const verdict = isNew
      ? await store.exclusively(`scoring-${repository.id}`, () => settle(commit))
      : known.get(commit);
    if (!verdict) continue;
    if ('reason' in verdict) scoring.skipped.push({ commit: commit.sha, subject: scrub(commit.subject), ...verdict });
    else {
      await ledger.mirror(verdict, { isNew });
      scoring.commits.push({ ...verdict, isNew });
    }
  }
  return scoring;
}

/** Whether the target holds a commit: as it was last fetched, or in the local branch of the same name. */
async function mergedIn(project: Project): Promise<(commit: Commit) => Promise<boolean>> {
  const { git } = project.repository;
  const target = await targetOf(project);
  const local = `refs/heads/${target.slice(target.indexOf('/') + 1)}`;
  return async ({ sha }) => (await isAncestor(git, sha, target)) || isAncestor(git, sha, local);
}

/** What is known of a repository's commits, in the store and in git's notes. */
async function openLedger(
  project: Project,
  { retry, isMerged }: ScoringOptions & { isMerged(commit: Commit): Promise<boolean> },
) {
  const { store, repository } = project;
  const { id: repositoryId, git } = repository;
  const conditions = await conditionsOf(project);
  const history = {
    isShallow: (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true',
    landings: new Set(await store.scores.landings(repositoryId)),
  };
  const noted = new Set((await git.text(['notes', '--ref=burnish', 'list'])).match(/\w+$/gm));

  return {
    async find(commit: Commit): Promise<ScoredCommit | Unscored | undefined> {
      const found = await store.scores.find({ repositoryId, commit: commit.sha }, conditions);
      const isRetried = retry && found && 'reason' in found && found.reason === 'cannot-run';
      const isAccused =
        found && 'reward' in found && found.lostTests.length + found.evasions.length + found.violations.length > 0;
      const isCleared = isAccused && (await isMerged(commit));
      return isRetried || isCleared ? undefined : (found ?? whyPassedOver(commit, history));
    },

    save({ sha: commit, identity }: Commit, verdict: ScoredCommit | Unscored): Promise<void> {
      return 'reason' in verdict
        ? store.scores.noteUnscored({ repositoryId, commit, conditions, why: verdict })
        : store.scores.save({ repositoryId, commit, identity: digestOf(identity), score: verdict });
    },

    /** An older score lacks its note when a kill came between the two. */
    async mirror({ commit, accepted, checks, reward }: ScoredCommit, { isNew }: { isNew: boolean }): Promise<void> {
      if (!isNew && noted.has(commit)) return;
      await writeNote(repository, commit, JSON.stringify({ source: 'commit', accepted, checks, reward }));
    },
  };
}

async function conditionsOf(project: Project): Promise<string> {
  const { checks, readablePaths, limits } = project.settings;
  const isolation = await isolationFor(project, 'grading');
  return digestOf(
    JSON.stringify([VERSION, await checkCommandsOf(project), checks, readablePaths, limits.commandSeconds, isolation]),
  );
}

/** Judges a commit as a run judges a first attempt, but for the Reviewer. */
async function scoreCommit(
  project: Project & { signal: AbortSignal },
  commit: Commit,
  terms: Terms,
): Promise<ScoredCommit | Unscored> {
  const { repository, scrub } = project;
  const change = { from: commit.parents[0] ?? '', to: commit.sha, label: 'the commit', isNextBase: true };
  if ((await treeOf(repository.git, change.from)) === (await treeOf(repository.git, change.to))) {
    return { reason: 'empty', detail: 'It changes nothing.' };
  }

  const verdict = await judgeCommits({ ...project, pool: 'score-commit' }, change, terms);
  if (verdict.status !== 'judged') return { reason: 'cannot-run', detail: scrub(verdict.problem.message) };
  const { accepted, evidence, reward, baseline } = verdict;
  // A check that fails at the parent too, and there names no failure, does not show what the commit broke.
  const mute = baseline
    .filter(isOpaque)
    .find((before) => evidence.failedChecks.some(({ name }) => name === before.name));
  if (mute) {
    const detail =
      `The ${mute.name} check \`${mute.command}\` fails at the parent too, and names no failure to compare. ` +
      `Mend checks.${mute.name} in burnish.json, or score newer commits.\n${clip(mute.output, 500)}`;
    return { reason: 'cannot-run', detail: scrub(detail) };
  }

  return {
    commit: commit.sha,
    parent: change.from,
    message: scrub(commit.message).trim().toWellFormed(),
    committedAt: new Date(commit.time).toISOString(),
    accepted,
    ...evidence,
    proven: verdict.proven,
    reward,
  };
}
