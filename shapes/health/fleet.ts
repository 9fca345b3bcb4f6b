import { z } from 'zod';
import { FleetWorker, type JobKind, QueueDepth } from '../fleet.ts';

export const Fleet = z.object({ items: z.array(FleetWorker), queue: z.array(QueueDepth) });
export type Fleet = z.infer<typeof Fleet>;

/** Those that would start such a job now, among the workers that are listed for one repository. */
export function takersOf(workers: FleetWorker[], kind: JobKind): FleetWorker[] {
  const needsModel = kind === 'run' || kind === 'advice';
  return workers.filter(
    ({ state, repos: [repo] }) => state === 'working' && (needsModel ? repo?.refusal === null : repo?.takesErrands),
  );
}

export function slotsOf(workers: FleetWorker[]): number {
  return workers.reduce((sum, { concurrency }) => sum + concurrency, 0);
}
