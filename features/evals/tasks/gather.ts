import { batchesOf } from '../../../config/batches.ts';
import { Problem } from '../../../config/problem.ts';
import { fullRequest } from '../../../graph/record.ts';
import { requireHomeOutside } from '../../../graph/workspace.ts';
import { requireWorker } from '../../../jobs/fleet/ask.ts';
import { slotsOfFleet } from '../../../jobs/fleet/means.ts';
import type { Project } from '../../../jobs/project.ts';
import { agentRecord } from '../../../jobs/record.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Skip } from '../../../shapes/evals/suite.ts';
import { wasDisowned } from '../../../shapes/outcome.ts';
import type { SuiteKey } from '../../../store/tables/evals/suites.ts';
import type { ProvenRun } from '../../../store/tables/outcomes.ts';
import { candidateOf } from '../mine/candidate.ts';
import { prove } from '../mine/prove.ts';
import { ownSuite, saveTask, taskIdOf } from './suite.ts';

/** A suite of their own, so that `eval run` costs what it did the day before. */
export const RUNS_SUITE = 'runs';
/** Each takes five runs of the tests. */
const MOST_TRIES = 20;
const CONDITIONS = 'a proven run';
const REPEAT: Skip = { reason: 'repeat', detail: 'Another task asks the same.' };

export interface Gathering {
  added: EvalTask[];
  /** Tasks whose runs people have since rejected or reverted. */
  removed: string[];
  skipped: (Skip & { runId: string })[];
  /** Runs that are left for the next time. */
  waiting: number;
}

/** Makes training tasks of the proven runs, newest first. A run makes one at most, ever. */
export async function gatherTasks(project: Project, signal: AbortSignal): Promise<Gathering> {
  const { store, repository } = project;
  const key = ownSuite(project, RUNS_SUITE);
  const gathering: Gathering = { added: [], removed: [], skipped: [], waiting: 0 };
  const unproven = await store.suites.unproven(repository.id, CONDITIONS);
  const due: ProvenRun[] = [];

  for (const run of await store.outcomes.proven(repository.id)) {
    signal.throwIfAborted();
    const id = taskIdOf(run.id);
    const copies = await store.suites.copies(repository.id, id);
    if (wasDisowned(run.outcome)) {
      if (!copies.some(({ suite, removed, task }) => suite === key.suite && !removed && task.solution)) continue;
      await store.suites.remove(key, id);
      gathering.removed.push(id);
      continue;
    }
    if (copies.length > 0 || run.isHeldOut || unproven.has(run.commit)) continue;
    if (await store.runs.isUnderWay(run.id)) continue;
    if (due.length < MOST_TRIES) due.push(run);
    else gathering.waiting++;
  }

  async function keep(run: ProvenRun, made: EvalTask | Skip): Promise<void> {
    if (!('reason' in made)) {
      // A newer run of its batch may have made the same task.
      if (await hasTwin(project, key, made)) return keep(run, REPEAT);
      gathering.added.push(await saveTask(project, key, made));
      return;
    }
    const skip = { ...made, detail: project.scrub(made.detail) };
    gathering.skipped.push({ ...skip, runId: run.id });
    // What cannot run may be the machine's fault, and is tried again.
    if (skip.reason === 'cannot-run') return;
    await store.suites.noteUnproven({
      repositoryId: repository.id,
      commit: run.commit,
      conditions: CONDITIONS,
      ...skip,
    });
  }

  function asSkip(error: unknown): Skip {
    if (signal.aborted || !(error instanceof Problem)) throw error;
    return { reason: 'cannot-run', detail: error.message };
  }

  for (const batch of batchesOf(due, (await slotsOfFleet(project, 'proof')) ?? 1)) {
    signal.throwIfAborted();
    const tries = batch.map((run) => ({ run, made: taskOf(project, run, { key, signal }).catch(asSkip) }));
    await Promise.allSettled(tries.map(({ made }) => made));
    for (const { run, made } of tries) await keep(run, await made);
  }
  return gathering;
}

async function hasTwin({ store }: Project, key: SuiteKey, { prompt }: Pick<EvalTask, 'prompt'>): Promise<boolean> {
  return (await store.suites.sides(key)).some((task) => task.prompt === prompt);
}

/** The run's whole change is mined as one commit, whose message is the request. */
async function taskOf(
  project: Project,
  run: ProvenRun,
  { key, signal }: { key: SuiteKey; signal: AbortSignal },
): Promise<EvalTask | Skip> {
  await requireHomeOutside(project);
  const { id: runId, prompt, round, candidate, base, commit, createdAt } = run;
  // No candidate is named, since the Coder's summaries would give the answer away.
  const message = await fullRequest({ prompt }, agentRecord(project, { runId, round, candidate }));
  const mined = await candidateOf(project, {
    hash: commit,
    parents: [base],
    message,
    authoredAt: Date.parse(createdAt),
  });
  if ('reason' in mined) return mined;
  if (await hasTwin(project, key, mined)) return REPEAT;

  await requireWorker(project);
  const proof = await prove(project, mined, signal);
  if ('reason' in proof) return proof;
  const origin = { id: taskIdOf(runId), source: 'run', runId, knownUntil: createdAt } as const;
  // A held-out task would keep all later work out of the training exports.
  return { ...mined, ...proof, ...origin, split: 'train' };
}
