import { Problem } from '../../config/problem.ts';
import type { Run } from '../../shapes/run.ts';
import type { OutcomeTable } from '../../store/tables/outcomes.ts';
import type { RunTable } from '../../store/tables/runs.ts';
import { settleReward } from './settle.ts';

export interface GivenVerdict {
  accepted: boolean;
  reason?: string;
  by: string;
}

/** Records what a person thinks of a run's change, in place of any earlier verdict. */
export async function giveVerdict(
  { runs, outcomes }: { runs: RunTable; outcomes: OutcomeTable },
  runId: string,
  { accepted, reason, by }: GivenVerdict,
): Promise<Run> {
  const { commit, status } = await runs.row(runId);
  if (!commit) {
    throw new Problem(
      'conflict',
      `Run ${runId} is ${status}, and has delivered nothing to accept or reject. See it through first.`,
    );
  }
  await outcomes.update(
    [{ id: runId, values: { verdict: accepted, verdictReason: reason ?? null, verdictBy: by } }],
    settleReward,
  );
  return runs.get(runId);
}
