// A team's requests, day by day, before the product's own judge. No model takes part.

import { DAY_MS, HOUR_MS } from '../../config/time.ts';
import { type ArmTotals, totalsOf, weighEvidence } from '../../rewards/experiments/evidence.ts';
import { generator } from '../../rewards/maths/draw.ts';
import type { ArmName, MeasureName, PerArm } from '../../shapes/evals/experiment.ts';
import type { Observation } from '../../store/tables/experiments/observations.ts';

export interface Truth {
  success: number;
  /** The share of delivered changes that people merge. */
  merged: number;
  /** A factor on every run's cost. */
  cost: number;
  /** How long a run that fails is under way. One that succeeds takes ten minutes. */
  hoursToFail: number;
}

export interface Scenario {
  seed: number;
  arms: PerArm<Truth>;
  days: number;
  runsADay: number;
}

export interface Ending {
  winner: ArmName | null;
  decidedBy: MeasureName | null;
  /** Requests of both arms, counted or not, up to the decision. */
  runs: number;
  /** Whether an ordinary test at 5% had found a difference by then: in success, and in any of the three measures. */
  naive: { success: boolean; any: boolean };
}

export const TYPICAL: Truth = { success: 0.6, merged: 0.7, cost: 1, hoursToFail: 0.5 };

/** Of the logarithm: one run in a hundred costs 16 times the median. */
const COST_SPREAD = 1.2;
const FAILURE_COSTS = 2;
const Z_95 = 1.96;

type Change = [at: number, values: Partial<Observation>];

/** Someone looks at the end of each day, and acts on the first winner. */
export function simulate({ seed, arms, days, runsADay }: Scenario, trial: number): Ending {
  const random = generator(seed, trial);
  const runs: Observation[] = [];
  const due = Array.from({ length: days }, (): [Observation, Partial<Observation>][] => []);
  const naive = { success: false, any: false };

  for (let day = 0; day < days; day++) {
    for (let i = 0; i < runsADay; i++) {
      const arm = random() < 0.5 ? 'control' : 'challenger';
      const run = newRun(arm, (day + (i + random()) / runsADay) * DAY_MS);
      runs.push(run);
      for (const [at, values] of futureOf(run, arms[arm], random)) due[Math.floor(at / DAY_MS)]?.push([run, values]);
    }
    for (const [run, values] of due[day] ?? []) Object.assign(run, values);

    const totals = totalsOf(runs, (day + 1) * DAY_MS);
    const found = naiveTests(totals);
    naive.success ||= found.success;
    naive.any ||= found.success || found.kept || found.cost;
    const { winner, decidedBy } = weighEvidence(totals);
    if (winner) return { winner, decidedBy, runs: runs.length, naive };
  }
  return { winner: null, decidedBy: null, runs: runs.length, naive };
}

function newRun(arm: ArmName, createdAt: number): Observation {
  return {
    arm,
    createdAt,
    status: 'running',
    result: 'running',
    isAsking: false,
    reachedCoder: true,
    tokens: 0,
    costUsd: 0,
    landed: false,
    keepRate: null,
    reverted: false,
    verdict: null,
  };
}

/** What will be recorded of a run, and when. A tenth of the merges, and most reverts, come after the first week. */
function futureOf({ createdAt }: Observation, truth: Truth, random: () => number): Change[] {
  const wait = (meanDays: number) => -Math.log(1 - random()) * meanDays * DAY_MS;
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const costUsd = 0.3 * truth.cost * Math.exp(COST_SPREAD * normal);
  if (random() >= truth.success) {
    const status = random() < 0.1 ? 'failed' : 'budget_exhausted';
    return [[createdAt + truth.hoursToFail * HOUR_MS, { status, result: status, costUsd: costUsd * FAILURE_COSTS }]];
  }

  const delivery: Change = [createdAt + HOUR_MS / 6, { status: 'succeeded', result: 'succeeded', costUsd }];
  const seenAt = delivery[0] + wait(3);
  if (random() >= truth.merged) return random() < 0.3 ? [delivery, [seenAt, { verdict: false }]] : [delivery];
  const landing: Change = [seenAt, { landed: true, keepRate: 1 }];
  const fate = random();
  if (fate < 0.05) return [delivery, landing, [seenAt + wait(10), { reverted: true, keepRate: 0 }]];
  return fate < 0.15 ? [delivery, landing, [seenAt + wait(30), { keepRate: 0.3 }]] : [delivery, landing];
}

/** Two-sample z tests, begun at 30 runs an arm as textbooks advise. */
function naiveTests({ runs: { control, challenger }, costs }: ArmTotals): Record<MeasureName, boolean> {
  type Sums = ArmTotals['costs'][ArmName];
  const share = (sum: number, count: number): Sums => ({ sum, squares: sum, count });
  const noise = ({ sum, squares, count }: Sums) => (squares / count - (sum / count) ** 2) / count;
  const differ = (a: Sums, b: Sums) =>
    Math.min(a.count, b.count) >= 30 &&
    Math.abs(a.sum / a.count - b.sum / b.count) > Z_95 * Math.sqrt(noise(a) + noise(b));
  return {
    success: differ(share(control.succeeded, control.counted), share(challenger.succeeded, challenger.counted)),
    kept: differ(share(control.kept, control.matured), share(challenger.kept, challenger.matured)),
    cost: differ(costs.control, costs.challenger),
  };
}
