// Before a follow-up's Coder starts: takes in people's commits, and the target if the branch conflicts with it.
import { isDeepStrictEqual } from 'node:util';
import { tryFetch } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import { standingOf } from '../../jobs/standing.ts';
import type { RunEvent } from '../../shapes/event.ts';
import { type Footing, isMerge } from '../../shapes/footing.ts';
import type { RunRow } from '../../store/tables/runs.ts';
import type { Git } from '../../workspace/git/git.ts';
import { mergeCommits } from '../../workspace/git/merge.ts';
import { findCommit, keepRef } from '../../workspace/git/refs.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { Worktree } from '../../workspace/worktree.ts';
import { headsOf, independent } from './heads.ts';
import { baseOf, join, peoplesCommits, peoplesHeadsOf, withoutRun } from './join.ts';

/** Decides once in a round, from git alone. Until its one write to the record, a kill leaves only unused objects. */
export async function catchUp(project: Project, runId: string): Promise<void> {
  const { store, repository } = project;
  const run = await store.runs.row(runId);
  if (!run.commit || (await store.runs.terms(runId)).scope) return;
  const events = await store.events.ofTypes(runId, ['status', 'node', 'prepared', 'refreshed', 'resolving', 'footing']);
  if (thisRound(events).some(({ type }) => type === 'node' || type === 'footing')) return;
  // One that could not be cleared away is worked on as it is.
  if ((await Worktree.at(repository, store.cache.home, runId)).isReady) return;
  if (await store.savedFiles.hasAny(runId)) return;

  const footing = await findFooting(project, run, targetIn(events) ?? run.destinations?.base);
  if (!footing) return;
  const { start, parent, commits } = footing;
  const name = `${runId}/round-${run.round}`;
  await keepRef(repository, `${name}-parent`, parent);
  await keepRef(repository, name, start, commits);
  await store.runs.standOn(runId, footing);
}

export function thisRound(events: RunEvent[]): RunEvent[] {
  return events.slice(events.findLastIndex((event) => event.type === 'status' && event.status === 'queued') + 1);
}

/** What the run started from, or was last refreshed onto. A request that named its own base has none. */
function targetIn(events: RunEvent[]): string | undefined {
  return events.flatMap((event) => ('target' in event && event.target) || []).at(-1);
}

/** Whether one of `heads` descends from all of `commits`. */
async function holdsAll(git: Git, heads: string[], commits: string[]): Promise<boolean> {
  for (const head of heads) {
    if (isDeepStrictEqual(await independent(git, [head, ...commits]), [head])) return true;
  }
  return false;
}

/** Undefined if the run stands where it stood. */
async function findFooting(project: Project, run: RunRow, target: string | undefined): Promise<Footing | undefined> {
  const { store, repository, isHidden } = project;
  const { git } = repository;
  const { id: runId } = run;
  const warn = (text: string) => store.events.add(runId, { type: 'warning', text });
  const { own, base: oldBase, footing: last } = await standingOf(store, run);
  await repository.archive?.provide([own, ...(run.work ? [run.work] : [])]);
  const found = await headsOf(project, run, { own, warn });
  const rewritten = !(await holdsAll(git, found, [own]));

  // Undelivered work stands, and with it an earlier round's merge, unless it would undo what a person has done since.
  const isOvertaken =
    (rewritten && !last?.rewritten) || (last && isMerge(last) && (await holdsAll(git, found, last.parents)));
  if (run.work && isOvertaken) {
    await warn(`A person has merged or rewritten the branch. The Coder's unfinished work is left at ${run.work}.`);
  }
  const work = isOvertaken ? null : run.work;
  const pending = work ? last : undefined;
  const known = pending?.parents ?? [own];
  const heads = await independent(git, [...found, ...(pending?.parents.filter((one) => one !== own) ?? [])]);
  const joined = await join(repository, heads, run.base);
  let start = work ? await join(repository, [work, ...heads], run.base) : joined;

  for (const text of target ? await tryFetch(project, target) : []) await warn(text);
  const onto = target && (await findCommit(git, target));
  const trial = onto && (await mergeCommits(repository, { ours: start.commit, theirs: onto, trusted: onto }));
  const conflicts = trial ? trial.conflicts : [];
  const isOutOfReach = conflicts.some(({ file }) => isHidden(file));
  if (isOutOfReach) {
    await warn(`The branch conflicts with ${target} in a file that .burnishignore hides. Merge it with git.`);
  }
  const brought = trial && conflicts.length > 0 && !isOutOfReach ? onto : undefined;
  if (trial && brought) start = { commit: trial.commit, conflicts: [...start.conflicts, ...conflicts] };

  const parents = brought ? await independent(git, [...heads, brought]) : heads;
  if (isDeepStrictEqual(parents, known) && last === pending) return undefined;
  const earlierBase = pending ? oldBase : run.base;
  const base =
    brought ?? (onto ? await baseOf(git, { runId, base: earlierBase, head: joined.commit, onto }) : earlierBase);
  const isWhole = brought !== undefined || joined.conflicts.length > 0;
  const branch = { runId, base, heads };
  const seen = await peoplesCommits(git, { ...branch, heads: known });
  const changed = (await changedFiles(git, work ?? own, start.commit)).map(({ path }) => path);
  return {
    base,
    parents,
    peoplesHeads: await peoplesHeadsOf(git, branch),
    parent: isWhole ? await withoutRun(repository, branch) : joined.commit,
    start: start.commit,
    commits: (await peoplesCommits(git, branch)).filter((commit) => !seen.includes(commit)),
    rewritten,
    merged: (brought ? target : pending?.merged) ?? null,
    conflicts: [...new Map([...(pending?.conflicts ?? []), ...start.conflicts].map((one) => [one.file, one])).values()],
    released: run.acceptance.flatMap(({ path }) =>
      changed.includes(path) || pending?.released.includes(path) ? path : [],
    ),
  };
}
