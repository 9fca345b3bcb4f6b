// Each figure is defined in docs/stats.md.
import { CHECK_NAMES } from '../../store/shapes/check.ts';
import { isUnderWay, Status } from '../../store/shapes/run.ts';
import type { Figures } from '../../store/shapes/stats.ts';
import { ratio, spreadOf, sumOf, zeros } from './arithmetic.ts';
import { errorsIn } from './calls.ts';
import type { RunFacts } from './facts.ts';

export function figuresOf(runs: RunFacts[]): Figures {
  const statuses = zeros(Status.options);
  for (const { status } of runs) statuses[status]++;
  const ended = runs.filter(({ status }) => !isUnderWay(status) && status !== 'cancelled');
  const decided = runs.filter(({ isUnedited }) => isUnedited !== null);
  const firstTries = sumOf(ended, ({ status, isFirstTry }) => status === 'succeeded' && isFirstTry);
  const unedited = sumOf(decided, ({ isUnedited }) => isUnedited);
  const keepRate = spreadOf(runs.map((run) => run.keepRate));
  const satisfaction = spreadOf(runs.map((run) => run.satisfaction));
  const attempts = attemptsIn(runs);
  const { usage, costAtRest, pricedSuccesses } = spendingOf(runs);
  const tools = errorsIn(runs.map((run) => run.tools));
  const models = errorsIn(runs.map((run) => run.models));

  return {
    runs: runs.length,
    statuses,
    successRate: ratio(statuses.succeeded, ended.length),
    firstTryRate: ratio(firstTries, ended.length),
    acceptedWithoutEditsRate: ratio(unedited, decided.length),
    keepRate: keepRate.mean,
    satisfaction: satisfaction.mean,
    meanReward: ratio(attempts.reward, attempts.judged),
    duplicateRate: ratio(attempts.duplicating, attempts.judged),
    costPerSuccessUsd: ratio(costAtRest, pricedSuccesses),
    cacheHitRate: ratio(usage.cachedTokens, usage.inputTokens),
    durationMs: spreadOf(ended.map(({ shiftsMs }) => (shiftsMs.length > 0 ? sumOf(shiftsMs, Number) : null))),
    timeToFirstEditMs: spreadOf(runs.map((run) => run.firstEditMs)),
    stepsToConverge: spreadOf(runs.map((run) => run.stepsToConverge)),
    checkFailureRate: ratio(attempts.failing, attempts.checked),
    checkFailures: attempts.byCheck,
    toolErrorRate: tools.errorRate,
    toolErrors: tools.errors,
    modelErrorRate: models.errorRate,
    modelErrors: models.errors,
    usage: { ...usage, toolCalls: tools.calls, modelCalls: models.calls },
    denominators: {
      endedRuns: ended.length,
      decidedRuns: decided.length,
      keepRates: keepRate.count,
      satisfactions: satisfaction.count,
      pricedSuccesses,
      judgedAttempts: attempts.judged,
      checkedAttempts: attempts.checked,
    },
  };
}

function attemptsIn(runs: RunFacts[]) {
  const total = { judged: 0, reward: 0, duplicating: 0, checked: 0, failing: 0 };
  const byCheck = Object.fromEntries(
    CHECK_NAMES.map((name) => [name, { failed: 0, of: 0 }]),
  ) as Figures['checkFailures'];
  for (const { attempts } of runs) {
    for (const { reward, hasDuplicate, passed, failed } of attempts) {
      if (reward !== null) total.judged++;
      total.reward += reward ?? 0;
      if (hasDuplicate) total.duplicating++;
      if (passed.length + failed.length > 0) total.checked++;
      if (failed.length > 0) total.failing++;
      for (const name of passed) byCheck[name].of++;
      for (const name of failed) byCheck[name] = { failed: byCheck[name].failed + 1, of: byCheck[name].of + 1 };
    }
  }
  return { ...total, byCheck };
}

function spendingOf(runs: RunFacts[]) {
  const tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, unpricedTokens: 0 };
  let [cost, costAtRest, pricedRuns, pricedSuccesses] = [0, 0, 0, 0];
  for (const { models, status } of runs) {
    let own: number | undefined;
    for (const calls of models) {
      tokens.inputTokens += calls.inputTokens;
      tokens.cachedTokens += calls.cachedTokens;
      tokens.outputTokens += calls.outputTokens;
      tokens.unpricedTokens += calls.unpricedTokens;
      if (calls.costUsd !== null) own = (own ?? 0) + calls.costUsd;
    }
    if (own === undefined) continue;
    pricedRuns++;
    cost += own;
    if (!isUnderWay(status)) costAtRest += own;
    if (status === 'succeeded') pricedSuccesses++;
  }
  return {
    usage: { ...tokens, costUsd: pricedRuns > 0 ? Number(cost.toFixed(8)) : null },
    costAtRest,
    pricedSuccesses,
  };
}
