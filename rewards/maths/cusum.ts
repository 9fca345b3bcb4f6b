// A self-starting Bernoulli CUSUM. Each trial is scored against the rate learned from all the trials before it, so a
// short history makes the chart slow rather than jumpy.

interface Chart {
  calls: number;
  errors: number;
  score: number;
}

/** The rise in the odds that the chart is tuned to. It is a little under that from 2% to 10%, to catch less as well. */
const ODDS_RATIO = 4;
/** About how many of the latest trials the rate is learned from. */
const MEMORY = 10_000;
const LIMIT = 7.3;
const LIMIT_HOLDS_UP_TO = 0.02;

export function rateOf({ calls, errors }: Chart): number {
  return (errors + 0.5) / (calls + 1);
}

/** The score that means a rise. Frequent errors give chance more tries at it, so it grows with the rate. */
function limitAt(rate: number): number {
  return LIMIT + Math.log(Math.max(1, rate / LIMIT_HOLDS_UP_TO)) / 2;
}

/** The score stops at the limit, so that it is back at 0 soon after a rise has ended. */
export function advanceChart(chart: Chart, isError: boolean): Chart & { isAtLimit: boolean } {
  const rate = rateOf(chart);
  const limit = limitAt(rate);
  const evidence = (isError ? Math.log(ODDS_RATIO) : 0) - Math.log1p((ODDS_RATIO - 1) * rate);
  const score = Math.max(0, chart.score + evidence);
  const kept = chart.calls < MEMORY ? 1 : 1 - 1 / MEMORY;
  return {
    calls: chart.calls * kept + 1,
    errors: chart.errors * kept + Number(isError),
    score: Math.min(score, limit),
    isAtLimit: score >= limit,
  };
}
