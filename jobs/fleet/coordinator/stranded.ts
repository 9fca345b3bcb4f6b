import { groupBy } from '../../../config/group-by.ts';
import type { Store } from '../../../store/store.ts';
import type { OpenJob } from '../../../store/tables/fleet/jobs.ts';
import { whyStranded } from '../ask.ts';

/** Gives a function that tells each run which no worker would take why it waits, once for each reason. */
export function tellStranded(store: Store): (jobs: OpenJob[]) => Promise<void> {
  let told = new Map<string, string>();

  return async (jobs) => {
    const before = told;
    told = new Map();
    const waiting = jobs.filter(({ workerId }) => !workerId);
    for (const [repositoryId, own] of groupBy(waiting, (job) => job.repositoryId)) {
      const reason = await whyStranded(store, { repositoryId, kind: 'run' });
      for (const { runId } of own) {
        if (!runId || !reason) continue;
        told.set(runId, reason);
        if (before.get(runId) !== reason)
          await store.events.add(runId, { type: 'warning', text: `The run waits. ${reason}` });
      }
    }
  };
}
