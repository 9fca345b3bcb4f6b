// What a step costs on a worker, against one in a server that works alone.
// Options: [--repo DIR] to work on, [--steps N] of each kind in a run
import { parseArgs } from 'node:util';
import { packageFile } from '../../config/package-file.ts';
import { createTurns } from '../../workspace/git/locks.ts';
import { configure, FINISH, playThrough, toCall } from '../coder/burnish.ts';
import { type Call, type ScriptedModel, scriptedModel } from '../coder/scripted-model.ts';
import { actionsIn, cloneOf } from '../coder/workload.ts';
import { type BenchServer, serve } from '../server.ts';
import { median, printTable, quantile, scratchFolder } from '../support.ts';
import { startFleet } from './fleet.ts';

const KINDS = { read_range: 'reads a file', str_replace: 'edits a file', run: 'runs a command' };
/** With a model that answers at once, the two sides take turns run by run. */
const RUNS = 3;

const { values } = parseArgs({ options: { repo: { type: 'string' }, steps: { type: 'string', default: '30' } } });
const [ownRepo, fleetRepo] = [cloneOf(values.repo ?? packageFile()), cloneOf(values.repo ?? packageFile())];
const calls = actionsIn(ownRepo, 4 * Number(values.steps)).flatMap((action): Call[] => {
  if (action.kind !== 'edit') return [];
  const { file } = action;
  return [toCall({ kind: 'read', file }), toCall(action), ['run', { command: `wc -l '${file}'` }]];
});

const atOnce = await scriptedModel();
// Each reply waits for the other side's, so the two take turns step by step, and each waits a second.
const slow = await scriptedModel({ thinkMs: 200, speakMs: 300, inTurn: createTurns() });
const use = (model: ScriptedModel) => {
  for (const repo of [ownRepo, fleetRepo]) configure(repo, model);
};

use(atOnce);
const alone = await serve({ home: scratchFolder(), roots: [ownRepo], env: { HOME: scratchFolder() } });
const fleet = await startFleet(fleetRepo);
await fleet.addWorker({ concurrency: 2 });

/** The milliseconds from each reply to the next request. */
async function gapsOn(server: BenchServer, model: ScriptedModel, start?: () => Promise<void>): Promise<number[]> {
  // The first may be answered with the files that usually change too.
  const play = model.add([...calls, FINISH, FINISH], start);
  await playThrough(server, play);
  return play.gaps.slice(0, calls.length);
}

function rowsOf(model: string, sides: number[][]): string[][] {
  return Object.entries(KINDS).map(([tool, kind]) => {
    const [local = [], remote = []] = sides.map((gaps) => gaps.filter((_, i) => calls[i % calls.length]?.[0] === tool));
    const medians = [median(local), median(remote), median(remote) - median(local)];
    return [model, kind, ...[...medians, quantile(local, 0.95), quantile(remote, 0.95)].map((ms) => ms.toFixed(1))];
  });
}

const servers = [alone, fleet.server];
// The first run of each builds the index, and is not counted.
await Promise.all(servers.map((server) => gapsOn(server, atOnce)));
const quick: number[][] = [[], []];
for (let run = 0; run < RUNS; run++) {
  for (const [side, server] of servers.entries()) quick[side]?.push(...(await gapsOn(server, atOnce)));
}

use(slow);
const waiting: (() => void)[] = [];
const together = () =>
  new Promise<void>((resolve) => {
    if (waiting.push(resolve) === servers.length) for (const release of waiting) release();
  });
const paced = await Promise.all(servers.map((server) => gapsOn(server, slow, together)));
await Promise.all([alone.stop(), fleet.stop()]);

printTable(
  ['The model answers', 'The step', 'Local, median ms', 'Worker', 'More', 'Local, p95', 'Worker'],
  [...rowsOf('at once', quick), ...rowsOf('in a second', paced)],
);
