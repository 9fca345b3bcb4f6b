import { dollars, plural } from '../../../config/words.ts';
import { slotsOfFleet } from '../../../jobs/fleet/means.ts';
import { createWorker, type Slot } from '../../../jobs/worker.ts';
import type { Trial } from '../../../shapes/evals/eval.ts';
import type { EvalRow, TrialRow } from '../../../store/tables/evals/evals.ts';
import { openCap, UNPRICED_TOKENS_PER_DOLLAR } from './cap.ts';
import { toTrial } from './read.ts';
import type { EvalSetup } from './setup.ts';
import { runTrial } from './trial.ts';

export interface Pace {
  /** The most trials and rivals at once, together. With a fleet, by default as many as it can hold. */
  concurrency?: number;
  signal?: AbortSignal;
  /** Told of each trial as it ends. */
  onTrial?(trial: Trial): void;
}

/** So many errors in a row are one fault, which the other trials would only meet too. */
const MOST_ERRORS_IN_A_ROW = 5;

/** Runs the trials that are not graded. Says why some still are not, unless that is an interrupt. */
export async function runTrials(
  setup: EvalSetup,
  { id, purpose, maxCostUsd }: EvalRow,
  pace: Pace,
): Promise<string | null> {
  const { evals } = setup.project.store;
  const tasks = new Map((await evals.tasks(id)).map((task) => [task.id, task]));
  const cap = openCap(maxCostUsd, await evals.spending(id));
  const open = (await evals.trials(id)).filter(({ result }) => result?.status !== 'graded');
  // Those that have errored go last: tasks whose set-up is broken must not keep the others from their turn.
  const waiting = [...open.filter(({ result }) => !result), ...open.filter(({ result }) => result)];
  let errorsInARow = 0;

  async function carryOut(trial: TrialRow, slot: Slot): Promise<void> {
    if (slot.leave.aborted || cap.isReached() || errorsInARow >= MOST_ERRORS_IN_A_ROW) return;
    const task = tasks.get(trial.taskId);
    const result = task && (await runTrial(setup, { trial, task, purpose, cap, slot }));
    // On a fleet, a trial that is left unfinished is the only sign that the cap was met.
    if (!result) return slot.leave.aborted ? undefined : cap.catchUp(await evals.spending(id));
    errorsInARow = result.status === 'errored' ? errorsInARow + 1 : 0;
    const ended = (await evals.trials(id)).find((other) => other.id === trial.id);
    if (ended) pace.onTrial?.(toTrial(ended, true));
  }

  const worker = createWorker({ ...pace, concurrency: pace.concurrency ?? (await slotsOfFleet(setup.project, 'run')) });
  // Every trial comes to rest before a fault is thrown, since the caller may close the store.
  await Promise.all(waiting.map((trial) => worker.add((slot) => carryOut(trial, slot)))).finally(worker.stop);
  if (pace.signal?.aborted) return null;
  if (cap.isReached()) return describeCap(maxCostUsd, (await evals.spending(id)).unpricedTokens > 0);
  const errored = (await evals.trials(id)).filter(({ result }) => result?.status === 'errored');
  return errored.length > 0 ? `${plural(errored.length, 'trial')} met a failure of the provider or the set-up.` : null;
}

function describeCap(maxCostUsd: number, isUnpriced: boolean): string {
  const rate = isUnpriced
    ? `, at ${plural(UNPRICED_TOKENS_PER_DOLLAR, 'token')} a dollar for a model with no price`
    : '';
  return `It has reached its cap of ${dollars(maxCostUsd)}${rate}. Give a higher --max-cost.`;
}
