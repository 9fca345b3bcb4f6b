// How many rollouts one coordinator holds. Simulated workers replay a real worker's traffic, while clients use the API.
// Options: [--repo DIR] to work on, [--rollouts N,N,...] to hold in turn, [--seconds S] to measure each,
// [--laps N] through the Coder's steps in each run, for longer runs,
// [--follow-every N] runs by its event stream, [--node-options=TEXT] for the coordinator, such as a profiler's
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { packageFile } from '../../config/package-file.ts';
import { messageOf } from '../../config/problem.ts';
import { until } from '../../config/wait.ts';
import { cloneOf } from '../coder/workload.ts';
import { median, printTable, quantile } from '../support.ts';
import { startFleet } from './fleet.ts';
import { clientsOf, KINDS, type Kind } from './load/clients.ts';
import { ACTIONS, record } from './load/recording.ts';
import { type Job, replayer, STEP_MS } from './load/replay.ts';
import { SLOTS, simulateWorker } from './load/workers.ts';

/** Each joins with many steps' writes at once, so only a few may be on their way, and a level must be reached in time. */
const RAISING = { aSecond: 20, atOnce: 40, mostMsEach: 120 };
const SETTLING_MS = 5000;
/** A level is held if the API stays this quick, and the rollouts take this share of their steps. */
const HELD = { p95Ms: 100, steps: 0.95 };

const { values } = parseArgs({
  options: {
    repo: { type: 'string' },
    rollouts: { type: 'string', default: '750,1000,1250,1500,2000' },
    seconds: { type: 'string', default: '25' },
    laps: { type: 'string', default: '1' },
    'follow-every': { type: 'string', default: '10' },
    'node-options': { type: 'string' },
  },
});
const laps = Number(values.laps);
const repo = cloneOf(values.repo ?? packageFile());
const fleet = await startFleet(repo, {
  flags: ['--rate-limit', '1000000'],
  env: { NODE_OPTIONS: values['node-options'] },
});
const { server } = fleet;
const recording = await record(fleet, repo);
const { sendings } = recording;
const kilobytes = JSON.stringify(sendings.map(({ calls }) => calls)).length / 1000;
const calls = sendings.flatMap((sending) => sending.calls).length;
const steps = sendings.filter(({ isReply }) => isReply).length;
console.log(`Recorded ${steps} steps: ${calls} calls in ${sendings.length} requests, ${kilobytes.toFixed(0)} KB.\n`);

const freshTally = () => ({
  api: [] as { kind: Kind; ms: number }[],
  calls: [] as number[],
  events: [] as number[],
  steps: 0,
  delivered: 0,
});
let tally = freshTally();
const faults: string[] = [];
const onFault = (error: unknown) => void faults.push(messageOf(error));

const replay = replayer(repo, recording, { onStep: () => tally.steps++, onAnswer: (ms) => tally.calls.push(ms) });
const clients = clientsOf(server.url, {
  onAnswer: (kind, ms) => tally.api.push({ kind, ms }),
  onEvent: (ms) => tally.events.push(ms),
  onFault,
});
clients.startProbes(recording.run.id);

let [rollouts, workers, requests, joining] = [0, 0, 0, 0];

function request(age: number): void {
  joining++;
  const follows = requests++ % Number(values['follow-every']) === 0;
  clients.request(`Add the comments of ticket ${requests}, from step ${age}`, { follows }).catch(onFault);
}

/** Each rollout that ends is replaced by a new request. */
async function play(rollout: Job, prompt: string): Promise<void> {
  const age = Number(prompt.split(' ').at(-1));
  const [stepsTaken, repeats] = [age % ACTIONS, laps - 1 - Math.floor(age / ACTIONS)];
  await replay({ ...rollout, stepsTaken, repeats, onJoin: () => joining-- });
  tally.delivered++;
  request(0);
}

async function raiseTo(level: number): Promise<void> {
  const signal = AbortSignal.timeout((level - rollouts) * RAISING.mostMsEach);
  for (; rollouts < level && faults.length === 0; rollouts++) {
    if (!(await until(() => joining < RAISING.atOnce, { signal, everyMs: 10 }))) break;
    if (workers * SLOTS <= 1.05 * rollouts) {
      workers++;
      simulateWorker(fleet, { play, onFault }).catch(onFault);
    }
    // These join partway, so that all ages are there from the start.
    request(rollouts % (laps * ACTIONS));
    await sleep(1000 / RAISING.aSecond);
  }
  await sleep(SETTLING_MS);
}

async function measure(level: number) {
  tally = freshTally();
  const [startedAt, before, ownBefore] = [performance.now(), server.cpuTimes(), process.cpuUsage()];
  await sleep(1000 * Number(values.seconds));
  const [ms, after, own] = [performance.now() - startedAt, server.cpuTimes(), process.cpuUsage(ownBefore)];
  const measured = tally;
  tally = freshTally();
  if ((await clients.failures()) > 0) onFault('A run has stopped without success.');
  const api = measured.api.map((answer) => answer.ms);
  const share = measured.steps / ((rollouts * ms) / STEP_MS);
  const isHeld = rollouts === level && quantile(api, 0.95) < HELD.p95Ms && share >= HELD.steps && faults.length === 0;
  const cores = [after.ownMs - before.ownMs, after.childrenMs - before.childrenMs, (own.user + own.system) / 1000];
  const spread = (times: number[]) => `${median(times).toFixed(0)} / ${quantile(times, 0.95).toFixed(0)}`;
  const ofKind = (kind: Kind) => measured.api.flatMap((answer) => (answer.kind === kind ? answer.ms : []));
  const figures = {
    Held: isHeld ? 'yes' : 'no',
    'Steps a second': `${((1000 * measured.steps) / ms).toFixed(0)} (${(100 * share).toFixed(0)}%)`,
    'Runs delivered a second': ((1000 * measured.delivered) / ms).toFixed(1),
    'The API, median / p95 ms': spread(api),
    ...Object.fromEntries(KINDS.map((kind) => [`- ${kind}`, spread(ofKind(kind))])),
    'An event reaches its follower': spread(measured.events),
    "A worker's request": spread(measured.calls),
    'Peak memory, MB': server.peakMegabytes().toFixed(0),
    'Cores: coordinator / its git / simulator': cores.map((used) => (used / ms).toFixed(2)).join(' / '),
  };
  return { rollouts, isHeld, figures };
}

const levels: Awaited<ReturnType<typeof measure>>[] = [];
for (const level of values.rollouts.split(',').map(Number)) {
  await raiseTo(level);
  console.error(`Measuring ${rollouts} rollouts.`);
  levels.push(await measure(level));
  if (!levels.at(-1)?.isHeld) break;
}

printTable(
  ['Rollouts', ...levels.map((level) => String(level.rollouts))],
  Object.keys(levels[0]?.figures ?? {}).map((name, i) => [
    name,
    ...levels.map(({ figures }) => Object.values(figures)[i] ?? ''),
  ]),
);
const seen = [...faults];
if (seen.length > 0) console.log(`\n${seen.length} faults, the first of them: ${seen[0]}`);
await server.stop();
// The simulated workers have nothing to save.
process.exit(levels[0]?.isHeld ? 0 : 1);
