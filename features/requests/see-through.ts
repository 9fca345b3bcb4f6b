// What the features add to a run's start and stop, which jobs/ knows nothing of.
import type { BeforeStop } from '../../jobs/execute.ts';
import { runOnFleet } from '../../jobs/fleet/ask.ts';
import type { RunHooks } from '../../jobs/fleet/coordinator/orders.ts';
import type { Host } from '../../jobs/project.ts';
import { runToStop } from '../../jobs/runs.ts';
import type { Slot } from '../../jobs/worker.ts';
import { prepareFacts } from '../../rewards/stats/facts.ts';
import { sendAfterRun } from '../delivery/due.ts';
import { meterOnFleet } from '../evals/trials/cap.ts';
import { catchUp } from '../refresh/catch-up.ts';
import { prepareTrace } from '../tracing/export.ts';

/** Sends a run's trace and prepares its statistics. Neither has a say in how it ends. */
const reportStop: BeforeStop = async (store, runId, stop) => {
  const sendTrace = await prepareTrace(store, runId, stop).catch(console.error);
  return () => {
    sendTrace?.();
    return prepareFacts(store.stats, runId);
  };
};

export const RUN_HOOKS: RunHooks = { beforeRollout: catchUp, beforeStop: reportStop, meterOf: meterOnFleet };

/** A job for the worker: sees one run to its stop, in this process or on the fleet, and sends what is then to go out. */
export async function seeThrough(host: Host, runId: string, slot: Slot): Promise<void> {
  if (slot.leave.aborted) return;
  if (!(await runOnFleet(host, runId, slot))) await runToStop(host, runId, { ...slot, ...RUN_HOOKS });
  if (!slot.leave.aborted) await sendAfterRun(host, runId, slot.leave);
}
