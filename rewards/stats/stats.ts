import { z } from 'zod';
import type { Stats } from '../../store/shapes/stats.ts';
import type { Store } from '../../store/store.ts';
import type { StatsScope } from '../../store/tables/stats/stats.ts';
import { boundsOf, isSameModel, PERIOD } from '../filters.ts';
import { errorsIn } from './calls.ts';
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

function selector({ model, profile, ...period }: StatsFilters): (run: RunFacts) => boolean {
  const { since, until } = boundsOf(period);
  return (run) =>
    (!since || run.createdAt >= since) &&
    (!until || run.createdAt <= until) &&
    (!model || isSameModel(run.model ?? '', model)) &&
    (!profile || run.profile?.toLowerCase() === profile.toLowerCase());
}

function toolsOf(runs: RunFacts[]): Stats['byTool'] {
  const calls = runs.flatMap((run) => run.tools);
  return grouped(calls, ({ name }) => name).map(([tool, group]) => ({ tool, ...errorsIn([group]) }));
}

/** In the order of their keys, with null last. */
function grouped<T, Key extends string | null>(items: T[], keyOf: (item: T) => Key): [Key, T[]][] {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups].sort(([a], [b]) => (b === null || (a !== null && a < b) ? -1 : 1));
}
