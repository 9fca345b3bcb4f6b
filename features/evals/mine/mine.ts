import { createHash } from 'node:crypto';
import { VERSION } from '../../../config/package-file.ts';
import { Problem } from '../../../config/problem.ts';
import { checkCommandsOf, requireHomeOutside, targetOf } from '../../../graph/workspace.ts';
import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import { type Skip, summaryOfTask, type TaskSummary } from '../../../shapes/evals/suite.ts';
import type { SuiteKey } from '../../../store/tables/evals/suites.ts';
import { chooseIsolation } from '../../../workspace/sandbox/availability.ts';
import { requireTestCommand } from '../tasks/fail-to-pass.ts';
import { ownSuite, saveTask, taskIdOf } from '../tasks/suite.ts';
import { candidateOf } from './candidate.ts';
import { type Commit, commitsIn, landingsAmong, revisionsOf, subjectOf } from './history.ts';
import { prove } from './prove.ts';
import { releaseOlder } from './split.ts';

/** Past some age, today's commands no longer run a project's tests, and each try costs a set-up. */
const MOST_FAILURES_IN_A_ROW = 10;

export interface MineOptions {
  suite?: string;
  /** By default, the whole history of the target. */
  range?: string;
  /** Tasks from earlier minings count too, so that the same command adds nothing the second time. */
  limit: number;
  /** Runs again the commits that proved nothing before. */
  retry?: boolean;
  signal: AbortSignal;
  onProving?(commit: string, subject: string): void;
  onVerdict?(verdict: EvalTask | Skip): void;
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
  const examine = await examiner(project, key, { ...options, landings: landingsAmong(commits), fresh });
  const known = new Set((await store.suites.tasks(key)).map(({ id }) => id));

  const mining = await walk(project, commits, { ...options, examine }).catch(async (error: unknown) => {
    await releaseOlder(project, key, fresh);
    throw error;
  });
  const released = await releaseOlder(project, key, fresh);
  const tasks = mining.tasks.map((task): TaskSummary => (released.has(task.id) ? { ...task, split: 'train' } : task));
  return { suite: key.suite, ...mining, tasks, added: tasks.filter(({ id }) => !known.has(id)).length };
}

async function walk(
  project: Project,
  commits: Commit[],
  { examine, ...options }: MineOptions & { examine(commit: Commit): Promise<EvalTask | Skip> },
): Promise<Walk> {
  const mining: Walk = { tasks: [], skipped: [], stoppedAt: 'end' };
  let failuresInARow = 0;
  for (const commit of commits) {
    options.signal.throwIfAborted();
    if (mining.tasks.length >= options.limit) return { ...mining, stoppedAt: 'limit' };
    if (failuresInARow >= MOST_FAILURES_IN_A_ROW) return { ...mining, stoppedAt: 'failures' };

    const verdict = await examine(commit);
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
}

/** Gives the function that takes one commit from the cheapest question to the dearest. It notes new tasks in `fresh`. */
async function examiner(
  project: Project,
  key: SuiteKey,
  options: MineOptions & { landings: Set<string>; fresh: Set<string> },
) {
  const { store, scrub } = project;
  const { repositoryId } = key;
  const conditions = await conditionsOf(project);
  const unproven = options.retry ? new Map<string, Skip>() : await store.suites.unproven(repositoryId, conditions);

  return async (commit: Commit): Promise<EvalTask | Skip> => {
    const copies = await store.suites.copies(repositoryId, taskIdOf(commit.hash));
    const own = copies.find(({ suite }) => suite === key.suite);
    if (own) return own.removed ? { reason: 'removed', detail: 'Its task was removed from the suite.' } : own.task;
    if (copies[0]) return saveTask(project, key, copies[0].task);
    if (commit.parents.length > 1 && !options.landings.has(commit.hash)) {
      return { reason: 'merge', detail: 'It only brings a branch up to date.' };
    }

    const candidate = unproven.get(commit.hash) ?? (await candidateOf(project, commit));
    if ('reason' in candidate) return candidate;
    // Twins could fall on both sides of the split.
    const twin = (await store.suites.sides(key)).find(({ prompt }) => prompt === candidate.prompt);
    if (twin) return { reason: 'repeat', detail: `The task ${twin.id} asks the same.` };

    options.onProving?.(commit.hash, scrub(subjectOf(commit)));
    const proof = await prove(project, candidate, options.signal).catch((error: unknown): Skip => {
      if (options.signal.aborted || !(error instanceof Problem)) throw error;
      return { reason: 'cannot-run', detail: error.message };
    });
    const verdict =
      'reason' in proof
        ? { ...proof, detail: scrub(proof.detail) }
        : await saveTask(project, key, { ...candidate, ...proof, split: 'test' });
    if (!('reason' in verdict)) options.fresh.add(verdict.id);
    // What cannot run may be the machine's fault, and is tried again.
    if ('reason' in verdict && verdict.reason !== 'cannot-run') {
      await store.suites.noteUnproven({ repositoryId, commit: commit.hash, conditions, ...verdict });
    }
    options.onVerdict?.(verdict);
    return verdict;
  };
}

/** A digest of how the tests are run. Under other conditions, what proved nothing is tried again. */
export async function conditionsOf(project: Project): Promise<string> {
  const { settings, env } = project;
  const { setup, test } = await checkCommandsOf(project);
  const conditions = [
    VERSION,
    setup,
    test,
    settings.checks,
    settings.readablePaths,
    chooseIsolation(settings, env).kind,
  ];
  return createHash('sha1').update(JSON.stringify(conditions)).digest('hex');
}
