import { createHash } from 'node:crypto';
import { VERSION } from '../../../config/package-file.ts';
import { checkCommandsOf, requireHomeOutside, targetOf } from '../../../graph/workspace.ts';
import { isolationFor, slotsOfFleet } from '../../../jobs/fleet/means.ts';
import type { Project } from '../../../jobs/project.ts';
import { type Skip, summaryOfTask, type TaskSummary } from '../../../shapes/evals/suite.ts';
import { requireTestCommand } from '../tasks/fail-to-pass.ts';
import { ownSuite } from '../tasks/suite.ts';
import { type Examination, type Examine, type Examining, examiner } from './examine.ts';
import { type Commit, commitsIn, landingsAmong, revisionsOf, subjectOf } from './history.ts';
import { releaseOlder } from './split.ts';

/** Past some age, today's commands no longer run a project's tests, and each try costs a set-up. */
const MOST_FAILURES_IN_A_ROW = 10;

export interface MineOptions extends Examining {
  suite?: string;
  /** By default, the whole history of the target. */
  range?: string;
  /** Tasks from earlier minings count too, so that the same command adds nothing the second time. */
  limit: number;
}

export interface Mining {
  suite: string;
  /** Newest first, with those that the suite had already. */
  tasks: TaskSummary[];
  added: number;
  skipped: (Skip & { commit: string; subject: string })[];
  stoppedAt: 'end' | 'limit' | 'failures';
}

type Walk = Omit<Mining, 'suite' | 'added'>;

/** Makes tasks of the commits whose tests fail before them and pass after. Each verdict is stored as it comes. */
export async function mineTasks(project: Project, options: MineOptions): Promise<Mining> {
  const { store, repository } = project;
  const key = ownSuite(project, options.suite);
  await requireTestCommand(project);
  await requireHomeOutside(project);
  const revisions = await revisionsOf(repository.git, options.range ?? '', await targetOf(project));
  const commits = await commitsIn(repository.git, revisions);
  const fresh = new Set<string>();
  const ended = new AbortController();
  const signal = AbortSignal.any([options.signal, ended.signal]);
  const [conditions, landings] = [await conditionsOf(project), landingsAmong(commits)];
  const examine = await examiner(project, key, { ...options, signal, conditions, landings, fresh });
  const known = new Set((await store.suites.tasks(key)).map(({ id }) => id));

  const mining = await walk(project, commits, { ...options, examine, ended }).catch(async (error: unknown) => {
    await releaseOlder(project, key, fresh);
    throw error;
  });
  const released = await releaseOlder(project, key, fresh);
  const tasks = mining.tasks.map((task): TaskSummary => (released.has(task.id) ? { ...task, split: 'train' } : task));
  return { suite: key.suite, ...mining, tasks, added: tasks.filter(({ id }) => !known.has(id)).length };
}

/** A fleet proves the next commits meanwhile. Verdicts are taken in order, so the suite is the same as on one machine. */
async function walk(
  project: Project,
  commits: Commit[],
  { examine, ended, limit, signal }: MineOptions & { examine: Examine; ended: AbortController },
): Promise<Walk> {
  const mining: Walk = { tasks: [], skipped: [], stoppedAt: 'end' };
  const mostProofs = (await slotsOfFleet(project, 'proof')) ?? 1;
  const ahead: Examination[] = [];
  const looksFurther = () =>
    ahead[0]?.proof &&
    ahead.filter(({ proof }) => proof).length < mostProofs &&
    mining.tasks.length + ahead.filter(({ mayBeTask }) => mayBeTask).length < limit;
  let failuresInARow = 0;

  try {
    for (const [i, commit] of commits.entries()) {
      signal.throwIfAborted();
      if (mining.tasks.length >= limit) return { ...mining, stoppedAt: 'limit' };
      if (failuresInARow >= MOST_FAILURES_IN_A_ROW) return { ...mining, stoppedAt: 'failures' };

      const examination = ahead[0] ?? (await examine(commit));
      ahead[0] = examination;
      for (let next = commits[i + ahead.length]; next && looksFurther(); next = commits[i + ahead.length]) {
        signal.throwIfAborted();
        ahead.push(await examine(next));
      }
      const verdict = await examination.verdict();
      ahead.shift();
      if ('reason' in verdict) {
        mining.skipped.push({ commit: commit.hash, subject: project.scrub(subjectOf(commit)), ...verdict });
        if (verdict.reason === 'cannot-run' || verdict.reason === 'fails-after') failuresInARow++;
        if (verdict.reason === 'passes-before') failuresInARow = 0;
      } else {
        mining.tasks.push(summaryOfTask(verdict));
        failuresInARow = 0;
      }
    }
    return mining;
  } finally {
    ended.abort();
    await Promise.allSettled(ahead.map(({ proof }) => proof));
  }
}

/** A digest of how the tests are run. Under other conditions, what proved nothing is tried again. */
export async function conditionsOf(project: Project): Promise<string> {
  const { settings } = project;
  const { setup, test } = await checkCommandsOf(project);
  const conditions = [
    VERSION,
    setup,
    test,
    settings.checks,
    settings.readablePaths,
    await isolationFor(project, 'proof'),
  ];
  return createHash('sha1').update(JSON.stringify(conditions)).digest('hex');
}
