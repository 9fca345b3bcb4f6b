// Tells a run that kills its process from one that was merely under way when the process died.
import type { RunEvent } from '../../shapes/event.ts';
import { stopFor } from '../../shapes/run.ts';
import type { ClaimedRun } from '../../store/tables/queue.ts';
import { type Execution, executeRun, releaseRun } from '../execute.ts';
import type { Host } from '../project.ts';
import { closeRollouts } from './sweep.ts';

/** From this many crashes on, runs resume one at a time, so that only the one to blame collects more. */
const SUSPECT_CRASHES = 3;
export const MOST_CRASHES = 10;

export const RESUMED: RunEvent = {
  type: 'warning',
  cause: 'crash',
  text: 'The process that had this run died, or lost touch. The run resumes where it was.',
};

const KEEPS_CRASHING = stopFor(
  'crashes',
  `Burnish died ${MOST_CRASHES} times at the same point of this run. See whether a check or command uses up the ` +
    "machine's memory. The work so far is kept: send a message to try again.",
);

let suspects: Promise<unknown> = Promise.resolve();

/** Executes a run whose owner died, unless the run is what keeps killing its owners. */
export async function takeOver(host: Host, run: ClaimedRun, execution: Execution = {}): Promise<void> {
  const { store } = host;
  const crashes = await crashesOf(store, run.id);
  const resume = async () => {
    await store.events.add(run.id, RESUMED);
    await executeRun(host, run, execution);
  };

  if (crashes < SUSPECT_CRASHES) return resume();
  if (crashes < MOST_CRASHES) {
    const turn = suspects.then(resume);
    suspects = turn.catch(() => {});
    return turn;
  }
  await giveUp(host, run.id, execution);
}

/** With the one that has just orphaned it. */
export async function crashesOf({ events }: Host['store'], runId: string): Promise<number> {
  return 1 + crashesWithoutProgress(await events.ofTypes(runId, ['status', 'node', 'tool', 'attempt', 'warning']));
}

export async function giveUp(host: Host, runId: string, execution: Execution): Promise<void> {
  // What cannot be cleared now is left to the next sweep.
  await closeRollouts(host, runId).catch(console.error);
  await releaseRun(host, runId, KEEPS_CRASHING, execution);
}

/** How often a run has been resumed after a crash since it, or one of its rivals, last got any further. */
export function crashesWithoutProgress(events: RunEvent[]): number {
  let crashes = 0;
  // A run that resumes on another machine passes its first nodes again.
  const passed = new Set<string>();
  for (const event of events) {
    const isNewRound = event.type === 'status' && event.status === 'queued';
    const hasWorked = isNewRound || event.type === 'tool' || event.type === 'attempt';
    if (isNewRound || event.type === 'attempt') passed.clear();
    const node = event.type === 'node' && `${event.candidate} ${event.node}`;
    if (hasWorked || (node && !passed.has(node))) crashes = 0;
    else if (event.type === 'warning' && event.cause === 'crash') crashes++;
    if (node) passed.add(node);
  }
  return crashes;
}
