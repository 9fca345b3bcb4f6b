import { z } from 'zod';
import type { Stats } from '../../store/shapes/health/stats.ts';
import { ErrorClass } from '../../store/shapes/span.ts';
import type { Store } from '../../store/store.ts';
import type { StatsScope } from '../../store/tables/stats/stats.ts';
import { boundsOf, isSameModel, PERIOD } from '../filters.ts';
import { grouped, ratio, recordOf, sumOf } from './arithmetic.ts';
import { countOf, mergeToolCalls } from './calls.ts';
import { type RunFacts, readFacts } from './facts.ts';
import { figuresOf } from './figures.ts';

export const StatsFilters = z.object({
  ...PERIOD,
  model: z.string().trim().min(1).optional().describe('Runs whose Coder began with this model'),
  profile: z.string().trim().min(1).optional().describe('Runs whose Coder began with this profile'),
});
export type StatsFilters = z.output<typeof StatsFilters>;

export async function readStats(store: Store, scope: StatsScope, filters: StatsFilters = {}): Promise<Stats> {
  const isSelected = selector(filters);
  const runs = (await readFacts(store, scope)).filter(isSelected);
  return {
    totals: figuresOf(runs),
    byDay: grouped(runs, (run) => run.createdAt.slice(0, 10)).map(([day, group]) => ({ day, ...figuresOf(group) })),
    byModel: grouped(runs, (run) => run.model).map(([model, group]) => ({ model, ...figuresOf(group) })),
    byProfile: grouped(runs, (run) => run.profile).map(([profile, group]) => ({ profile, ...figuresOf(group) })),
    byRepo: grouped(runs, (run) => run.repo).map(([repo, group]) => ({ repo, ...figuresOf(group) })),
    byTool: toolsOf(runs),
  };
}

/** Does now what the next answer would have to: after an upgrade that is seconds of work. It never fails. */
export async function prepareStats(store: Store, scope: StatsScope): Promise<void> {
  await readStats(store, scope).catch((error: unknown) => console.error('The statistics are behind.', error));
}

function selector({ model, profile, ...period }: StatsFilters): (run: RunFacts) => boolean {
  const { since, until } = boundsOf(period);
  return (run) =>
    (!since || run.createdAt >= since) &&
    (!until || run.createdAt <= until) &&
    (!model || isSameModel(run.model ?? '', model)) &&
    (!profile || run.profile?.toLowerCase() === profile.toLowerCase());
}

function toolsOf(runs: RunFacts[]): Stats['byTool'] {
  return grouped(mergeToolCalls(runs.map((run) => run.tools)), ({ name }) => name).map(([tool, list]) => {
    const errors = recordOf(ErrorClass.options, (errorClass) => countOf(list, errorClass));
    const calls = countOf(list);
    return { tool, calls, errorRate: ratio(sumOf(Object.values(errors), Number), calls), errors };
  });
}
