// How many more requests four workers finish than one, when the time goes to waiting for the model.
// Options: [--seconds S] for each reply, [--concurrency N] of each worker, [--rounds N] of requests that are timed
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { configure, FINISH, playThrough } from '../coder/burnish.ts';
import { type Call, scriptedModel } from '../coder/scripted-model.ts';
import { commitAll, save } from '../repository.ts';
import { printTable, scratchFolder } from '../support.ts';
import { startFleet } from './fleet.ts';

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '3' },
    concurrency: { type: 'string', default: '2' },
    rounds: { type: 'string', default: '3' },
  },
});
const [replyMs, concurrency, rounds] = [
  1000 * Number(values.seconds),
  Number(values.concurrency),
  Number(values.rounds),
];

const CALLS: Call[] = [
  ['grep', { query: 'total' }],
  ['read_range', { path: 'cart.js' }],
  ['str_replace', { path: 'cart.js', old: 'export', new: '// In cents.\nexport' }],
  ['run', { command: 'git diff --stat' }],
  FINISH,
];
/** With the Reviewer's. */
const REPLIES = CALLS.length + 1;

const model = await scriptedModel({ thinkMs: 0.8 * replyMs, speakMs: 0.2 * replyMs });

async function throughput(workers: number) {
  const repo = scratchFolder();
  save(repo, { 'cart.js': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n' });
  configure(repo, model);
  commitAll(repo);
  const fleet = await startFleet(repo);
  await Promise.all(Array.from({ length: workers }, () => fleet.addWorker({ concurrency })));

  const slots = workers * concurrency;
  const ends: { at: number; cpuMs: number }[] = [];
  const request = async () => {
    await playThrough(fleet.server, model.add(CALLS));
    ends.push({ at: performance.now(), cpuMs: fleet.server.cpuMs() });
  };
  // The first round is spread out, as requests are in the long run. After it, the queue holds all the rest.
  const requests: Promise<void>[] = [];
  while (requests.length < slots * (1 + rounds)) {
    requests.push(request());
    if (requests.length < slots) await sleep((REPLIES * replyMs) / slots);
  }
  await Promise.all(requests);
  await fleet.stop();

  // From the end of the first round, which has cloned and indexed, to the end of the last.
  const [from, to] = [ends[slots - 1], ends.at(-1)];
  if (!from || !to) throw new Error('No request has ended.');
  const [timed, seconds] = [slots * rounds, (to.at - from.at) / 1000];
  return { workers, timed, seconds, perMinute: (60 * timed) / seconds, cpuMs: (to.cpuMs - from.cpuMs) / timed };
}

const one = await throughput(1);
printTable(
  ['Workers', 'Requests', 'Seconds', 'Requests a minute', 'Against one', "Coordinator's CPU ms a request"],
  [one, await throughput(4)].map(({ workers, timed, seconds, perMinute, cpuMs }) => [
    workers,
    timed,
    seconds.toFixed(1),
    perMinute.toFixed(2),
    (perMinute / one.perMinute).toFixed(2),
    cpuMs.toFixed(0),
  ]),
);
