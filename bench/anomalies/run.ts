// How soon the watch tells a rise in errors, and how often it cries wolf. No model takes part.

import { parseArgs } from 'node:util';
import { table } from '../../cli/output/words.ts';
import { delaysOfRise, falseAlerts, type Traffic } from './simulate.ts';

const WITHIN = 200;
const HISTORIES = [200, 500, 1000, 2000, 5000];
const NEEDED_HISTORY = 2000;
const RATES = [0.005, 0.02, 0.05, 0.1, 0.3];

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '101' },
    trials: { type: 'string', default: '1000' },
    calls: { type: 'string', default: '5000000' },
  },
});
const [seed, trials, calls] = [Number(values.seed), Number(values.trials), Number(values.calls)];

const independent: Traffic = { seed };
const UNEVEN: [string, Traffic][] = [
  ['bursts of 2', { seed, burst: 0.5 }],
  ['bursts of 5', { seed, burst: 0.8 }],
  ['hard runs', { seed, spread: 5 }],
];

function riseRow(name: string, traffic: Traffic, history: number): string[] {
  const delays = delaysOfRise(traffic, { history, trials, within: 1000 }).sort((a, b) => a - b);
  const caught = (within: number) => delays.filter((delay) => delay <= within).length / trials;
  if (traffic === independent && history >= NEEDED_HISTORY && caught(WITHIN) < 0.9) process.exitCode = 1;
  const median = delays[Math.floor(trials / 2)] ?? 0;
  const shares = [WITHIN, 1000].map((within) => `${(caught(within) * 100).toFixed(1)}%`);
  return [name, String(history), ...shares, Number.isFinite(median) ? String(median) : 'over 1000'];
}

function steadyRow(name: string, traffic: Traffic, rate: number): string[] {
  const alerts = falseAlerts(traffic, { rate, calls, life: 100_000 });
  const per100k = (alerts * 100_000) / calls;
  if (traffic === independent && per100k >= 1) process.exitCode = 1;
  return [name, `${rate * 100}%`, String(alerts), per100k.toFixed(2)];
}

console.log(`A rise from 2% to 10%, ${trials} trials a row`);
console.log(
  table([
    ['ERRORS', 'HISTORY', `WITHIN ${WITHIN}`, 'WITHIN 1000', 'MEDIAN CALLS'],
    ...HISTORIES.map((history) => riseRow('independent', independent, history)),
    ...UNEVEN.map(([name, traffic]) => riseRow(name, traffic, NEEDED_HISTORY)),
  ]),
);
console.log(`\nSteady rates, ${calls} calls a row`);
console.log(
  table([
    ['ERRORS', 'RATE', 'ALERTS', 'PER 100,000'],
    ...RATES.map((rate) => steadyRow('independent', independent, rate)),
    ...UNEVEN.map(([name, traffic]) => steadyRow(name, traffic, 0.02)),
  ]),
);
