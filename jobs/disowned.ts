import { Problem } from '../config/problem.ts';
import { wasDisowned } from '../shapes/outcome.ts';
import type { Store } from '../store/store.ts';

/** Whether people have reverted or rejected a run's change, or excluded a pair of it. The run may be another Burnish's. */
export async function isDisowned(store: Store, runId: string): Promise<boolean> {
  try {
    return wasDisowned((await store.runs.get(runId)).outcome) || (await store.exclusions.hasAnyOf(runId));
  } catch (error) {
    if (error instanceof Problem && error.kind === 'not-found') return false;
    throw error;
  }
}
