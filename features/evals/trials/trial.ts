import { UNPRICED_TOKENS } from '../../../agents/budget.ts';
import type { Limits, RequestLimits } from '../../../config/settings.ts';
import { storageFaultIn } from '../../../config/storage-faults.ts';
import { failure } from '../../../graph/stop.ts';
import { runErrand } from '../../../jobs/fleet/ask.ts';
import type { Project } from '../../../jobs/project.ts';
import { openProject } from '../../../jobs/project.ts';
import type { Slot } from '../../../jobs/worker.ts';
import type { Eval, TrialResult } from '../../../shapes/evals/eval.ts';
import { type EvalTask, isTested } from '../../../shapes/evals/eval-task.ts';
import { makerOf } from '../../../shapes/maker.ts';
import type { Run } from '../../../shapes/run.ts';
import { isUnderWay } from '../../../shapes/run.ts';
import type { RunTerms } from '../../../shapes/spec.ts';
import type { TrialRow } from '../../../store/tables/evals/evals.ts';
import { treeOf } from '../../../workspace/git/refs.ts';
import { submitRequest } from '../../requests/requests.ts';
import { seeThrough } from '../../requests/see-through.ts';
import { termsOfTask } from '../tasks/copy.ts';
import { commitsOfTask, GRADING, type Grade } from '../tasks/grade.ts';
import type { Cap } from './cap.ts';
import { measure, UNMEASURED } from './measure.ts';
import { repositoryFor } from './repository.ts';
import type { EvalSetup } from './setup.ts';

const NO_WORK: Grade = { solved: false, failing: ['Nothing was changed.'] };
const NOT_ACCEPTED: Grade = { solved: false, failing: ['The change was not accepted.'] };

export interface TrialOrder {
  trial: TrialRow;
  task: EvalTask;
  purpose: Eval['purpose'];
  cap: Cap;
  slot: Slot;
}

/** Takes a trial from wherever it stands to its recorded result. Undefined when it was interrupted, or met the cap. */
export async function runTrial(setup: EvalSetup, order: TrialOrder): Promise<TrialResult | undefined> {
  const { store, scrub } = setup.project;
  const { trial, task, purpose } = order;
  const signal = order.slot.leave;
  let measures = UNMEASURED;
  const errored = async (reason: string | null) => {
    const result: TrialResult = { ...measures, status: 'errored', reason, solved: null, failing: [] };
    await store.evals.endTrial(trial.id, result);
    return result;
  };

  try {
    const copy = await repositoryFor(setup, trial, task);
    const project = await openProject(setup.project, copy.path);
    const run = await store.runs.get(
      await carryOut(project, copy.runId ?? (await submit(project, setup, order)), order),
    );
    if (isUnderWay(run.status)) return undefined;
    measures = await measure(project, run, task);
    if (run.status === 'failed' || run.status === 'cancelled') return await errored(run.reason);

    const { solvedAttempts, ...grade } = await gradeRun(project, run, {
      task,
      everyAttempt: purpose === 'collect',
      signal,
    });
    const result: TrialResult = { ...measures, ...grade, status: 'graded', reason: run.reason };
    await store.evals.endTrial(trial.id, result, solvedAttempts && { repositoryId: copy.id, solvedAttempts });
    return result;
  } catch (error) {
    if (signal.aborted) return undefined;
    if (storageFaultIn(error)) throw error;
    return errored(scrub(failure(error).reason ?? ''));
  }
}

async function carryOut(project: Project, runId: string, order: TrialOrder): Promise<string> {
  const atCap = new AbortController();
  const host = { env: project.env, store: project.store, meter: order.cap.meter(atCap) };
  await seeThrough(host, runId, { ...order.slot, leave: AbortSignal.any([order.slot.leave, atCap.signal]) });
  return runId;
}

async function submit(
  project: Project,
  { source, arm }: EvalSetup,
  { task, trial: { candidates } }: TrialOrder,
): Promise<string> {
  const limits = candidates > 1 ? limitsFor(candidates, project.settings.limits) : {};
  const usual = termsOfTask(task, source);
  const terms: RunTerms = arm.memory === false ? { ...usual, recall: 'none' } : usual;
  const request = { prompt: task.prompt, base: 'HEAD', candidates, limits };
  const createdBy = makerOf('burnish', 'eval');
  return (await submitRequest(project, request, { reserve: true, isLocal: true, terms, createdBy })).id;
}

/** Rivals share these budgets, and each sample is to have as much as a run. */
function limitsFor(candidates: number, { costUsd, minutes, tokens = UNPRICED_TOKENS }: Limits): RequestLimits {
  return { costUsd: costUsd * candidates, minutes: minutes * candidates, tokens: tokens * candidates };
}

/**
 * Grades a run's last work, accepted or not: a right fix may break a visible test that a hidden one replaces.
 * With `everyAttempt`, any attempt that passes solves the task.
 */
async function gradeRun(
  project: Project,
  run: Run,
  { task, everyAttempt, signal }: { task: EvalTask; everyAttempt: boolean; signal: AbortSignal },
): Promise<Grade & { solvedAttempts?: number[] }> {
  const byTree = new Map<string, Grade>();
  async function gradeOf(commit: string, isAccepted: boolean): Promise<Grade> {
    if (!isTested(task) && !isAccepted) return NOT_ACCEPTED;
    const tree = await treeOf(project.repository.git, commit);
    const asking = { project, signal, commits: [commit, ...commitsOfTask(task)] };
    const grade = byTree.get(tree) ?? (await runErrand(GRADING, { task, base: run.base, work: commit }, asking));
    byTree.set(tree, grade);
    return grade;
  }

  const work = run.work ?? run.commit;
  const last = work ? await gradeOf(work, run.status === 'succeeded') : NO_WORK;
  if (!everyAttempt) return last;

  const solvedAttempts: number[] = [];
  for (const { number, commit, accepted, reward } of run.attempts) {
    if (reward && (await gradeOf(commit, accepted)).solved) solvedAttempts.push(number);
  }
  return { ...(solvedAttempts.length > 0 ? { solved: true, failing: [] } : last), solvedAttempts };
}
