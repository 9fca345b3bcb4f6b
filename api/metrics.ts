import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Metrics } from '../app/health/stats.ts';
import { grouped } from '../rewards/stats/arithmetic.ts';
import { mergeModelCalls, mergeToolCalls } from '../rewards/stats/calls.ts';
import { FleetWorker, JobKind } from '../shapes/fleet.ts';
import { AlertKind } from '../shapes/health/alert.ts';
import { slotsOf, takersOf } from '../shapes/health/fleet.ts';
import { Status } from '../shapes/run.ts';

const SECONDS = [5, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600];

/**
 * Made anew from the record for each scrape, so a restart resets nothing, and other processes' runs count.
 * Only what can never be taken back is a counter: a message or a revert changes a run's status or outcome.
 */
export function registryOf({ repos, runs, alertCounts, fleets }: Metrics): Registry {
  const registry = new Registry();
  const named = namesIn(registry);
  const statuses = new Gauge(named('runs', 'Runs by their present status', ['status']));
  const results = new Gauge(
    named('run_results', 'Runs by what they count as: one that has delivered stays a success', ['result']),
  );
  const durations = new Histogram({
    ...named('run_duration_seconds', 'Working time from leaving the queue to the next stop'),
    buckets: SECONDS,
  });
  const attempts = new Counter(named('attempts_total', 'Judged attempts', ['accepted']));
  const rewards = new Gauge(named('attempt_rewards', 'The sum of the rewards of the judged attempts'));
  const duplicates = new Counter(named('duplicate_attempts_total', 'Judged attempts in which a duplicate stands'));
  const checks = new Counter(named('checks_total', 'Checks of judged attempts', ['check', 'result']));
  const tools = new Counter(named('tool_calls_total', 'Tool calls', ['tool', 'error_class']));
  const models = new Counter(named('model_calls_total', 'Model calls', ['model', 'agent', 'error_class']));
  const tokens = new Counter(named('tokens_total', 'Tokens; input includes cached', ['model', 'type']));
  const cost = new Counter(named('cost_usd_total', 'The cost of the calls with a known price', ['model']));
  const alerts = new Counter(named('alerts_total', 'Error rates that rose, and Unknown errors', ['kind']));

  // Prometheus sees no increase in a series that begins at 1.
  for (const repo of repos) {
    for (const status of Status.options) statuses.set({ repo, status }, 0);
    for (const result of Status.options) results.set({ repo, result }, 0);
    for (const accepted of ['true', 'false']) attempts.inc({ repo, accepted }, 0);
    duplicates.inc({ repo }, 0);
    durations.zero({ repo });
    for (const kind of AlertKind.options) alerts.inc({ repo, kind }, 0);
  }

  for (const { count, ...labels } of alertCounts) alerts.inc(labels, count);

  for (const { repo, ...run } of runs) {
    statuses.inc({ repo, status: run.status });
    results.inc({ repo, result: run.result });
    for (const milliseconds of run.roundsMs) durations.observe({ repo }, milliseconds / 1000);
    for (const { accepted, reward, hasDuplicate, passed, failed } of run.attempts) {
      // Until it is judged, another attempt may take its place.
      if (reward === null) continue;
      attempts.inc({ repo, accepted: String(accepted) });
      rewards.inc({ repo }, reward);
      if (hasDuplicate) duplicates.inc({ repo });
      for (const check of passed) checks.inc({ repo, check, result: 'passed' });
      for (const check of failed) checks.inc({ repo, check, result: 'failed' });
    }
  }

  for (const [repo, own] of grouped(runs, (run) => run.repo)) {
    for (const { name: tool, errorClass, count } of mergeToolCalls(own.map((run) => run.tools))) {
      tools.inc({ repo, tool, error_class: errorClass ?? 'none' }, count);
    }
    const modelCalls = mergeModelCalls(own.map((run) => run.models));
    for (const { name: model, agent, errorClass, count, costUsd, ...used } of modelCalls) {
      models.inc({ repo, model, agent: agent ?? 'none', error_class: errorClass ?? 'none' }, count);
      tokens.inc({ repo, model, type: 'input' }, used.inputTokens);
      tokens.inc({ repo, model, type: 'cached' }, used.cachedTokens);
      tokens.inc({ repo, model, type: 'output' }, used.outputTokens);
      if (costUsd !== null) cost.inc({ repo, model }, costUsd);
    }
  }
  if (fleets.length > 0) addFleets(registry, fleets);
  return registry;
}

function addFleets(registry: Registry, fleets: Metrics['fleets']): void {
  const named = namesIn(registry);
  const workers = new Gauge(named('workers', 'Workers by their state towards the repository', ['state']));
  const slots = new Gauge(named('worker_slots', 'The most jobs at once, on the workers that take such jobs', ['kind']));
  const jobs = new Gauge(named('queue_jobs', "The fleet's jobs that wait, or that workers hold", ['kind', 'state']));

  for (const { repo, items, queue } of fleets) {
    for (const state of [...FleetWorker.shape.state.options, 'refusing']) workers.set({ repo, state }, 0);
    for (const { state, repos } of items) {
      const isRefusing = state === 'working' && !repos.some(({ takesErrands }) => takesErrands);
      workers.inc({ repo, state: isRefusing ? 'refusing' : state });
    }
    for (const kind of JobKind.options) {
      slots.set({ repo, kind }, slotsOf(takersOf(items, kind)));
      const depth = queue.find((one) => one.kind === kind);
      for (const state of ['waiting', 'held'] as const) jobs.set({ repo, kind, state }, depth?.[state] ?? 0);
    }
  }
}

function namesIn(registry: Registry) {
  return (name: string, help: string, labels: string[] = []) => ({
    name: `burnish_${name}`,
    help,
    labelNames: ['repo', ...labels],
    registers: [registry],
  });
}
