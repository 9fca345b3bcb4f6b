import { UNPRICED_TOKENS } from '../../../agents/budget.ts';
import { SHUTDOWN } from '../../../graph/stop.ts';
import type { Host, Project } from '../../../jobs/project.ts';
import type { EvalSpending } from '../../../store/tables/evals/evals.ts';

/** The rate at which a run's own default budgets stand for each other. */
export const UNPRICED_TOKENS_PER_DOLLAR = UNPRICED_TOKENS / 5;

/** What some spending takes of a cap. */
export function inDollars({ costUsd, unpricedTokens }: Pick<EvalSpending, 'costUsd' | 'unpricedTokens'>): number {
  return (costUsd ?? 0) + unpricedTokens / UNPRICED_TOKENS_PER_DOLLAR;
}

export type Cap = ReturnType<typeof openCap>;

/** What an eval has spent of its cap, counted as each model call ends. */
export function openCap(maxCostUsd: number, before: EvalSpending) {
  let costUsd = before.costUsd ?? 0;
  let { unpricedTokens } = before;
  const isReached = () => inDollars({ costUsd, unpricedTokens }) >= maxCostUsd;

  return {
    isReached,

    /** Takes in what the record shows, since the calls of a fleet are counted by its coordinator. */
    catchUp(spent: EvalSpending): void {
      costUsd = Math.max(costUsd, spent.costUsd ?? 0);
      unpricedTokens = Math.max(unpricedTokens, spent.unpricedTokens);
    },

    /**
     * For one trial. A run checks it before every model call, so that is where it leaves off once the
     * cap is reached: no call is cut short, and the run stays open for a later resume.
     */
    meter: (leave?: AbortController): Host['meter'] => ({
      add(span) {
        if (typeof span.costUsd === 'number') costUsd += span.costUsd;
        else unpricedTokens += (span.inputTokens ?? 0) + (span.outputTokens ?? 0);
      },
      check() {
        if (!isReached()) return;
        leave?.abort();
        throw SHUTDOWN;
      },
    }),
  };
}

/** By eval. One that is resumed has another owner or another cap, and is counted from the record again. */
const capsOnFleet = new Map<string, { terms: string; cap: Promise<Cap> }>();

/** On a coordinator, for a run that a worker holds. All the trials of an eval count against one cap. */
export async function meterOnFleet({ store, repository }: Project): Promise<Host['meter']> {
  const trial = repository.source && (await store.trialRepositories.find(repository.source.id));
  if (!trial) return undefined;
  const { id, owner, maxCostUsd } = await store.evals.row(trial.evalId);
  const terms = `${owner} ${maxCostUsd}`;
  let known = capsOnFleet.get(id);
  if (known?.terms !== terms) {
    known = { terms, cap: store.evals.spending(id).then((spent) => openCap(maxCostUsd, spent)) };
    capsOnFleet.set(id, known);
  }
  return (await known.cap).meter();
}
