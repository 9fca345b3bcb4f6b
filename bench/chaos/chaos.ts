// Carries requests through a server that is killed again and again, or through a fleet that is beset by faults, with a
// model that fails one call in ten. Exits with 1 if anything is lost, doubled or left behind. docs/benchmarks.md has
// the method.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { until } from '../../config/wait.ts';
import { printTable, WORK } from '../support.ts';
import { audit, type Ended } from './audit.ts';
import { seeTicketThrough } from './client.ts';
import { startFleet } from './fleet/fleet.ts';
import { enterOwnNetwork } from './fleet/machines.ts';
import { serveModel } from './model.ts';
import { readOptions } from './options.ts';
import { createProject } from './project.ts';
import { type Progress, SERVER, startAlone } from './server.ts';
import { benchIn } from './service.ts';
import { ticketsUpTo } from './tickets.ts';

/** On a fleet a reply takes up to this long, so that faults find rollouts under way at every step. */
const LONGEST_REPLY_MS = 600;

const options = readOptions();
const { requests, concurrency, seed, sandbox, workers } = options;
const host = workers ? enterOwnNetwork() : '127.0.0.1';

mkdirSync(WORK, { recursive: true });
const folder = realpathSync(mkdtempSync(path.join(WORK, 'chaos-')));
const bench = benchIn(folder);
const { flaws } = bench;
const git = createProject(path.join(folder, SERVER, 'repo'), sandbox);
const tickets = ticketsUpTo(requests, { isFleet: workers > 0 });
const model = await serveModel(tickets, { seed, host, longestReplyMs: workers ? LONGEST_REPLY_MS : 0 });
const target = await (workers ? startFleet : startAlone)(bench, options, model.url);
const started = performance.now();

const ended: Ended[] = [];
const progress: Progress = { submitted: 0, ended: 0, isGoing: () => ended.length < requests && flaws.length === 0 };
const waiting = tickets.values();

async function submitInTurn(): Promise<void> {
  for (const ticket of waiting) {
    await until(() => !progress.isGoing() || ticket.number <= target.mostSubmitted());
    if (!progress.isGoing()) return;
    progress.submitted++;
    const run = await seeTicketThrough(ticket, { url: target.url, isGoing: progress.isGoing, onSent: model.goOn });
    if (run) progress.ended = ended.push({ ticket, run });
  }
}

const jobs = [target.disturb(progress), ...Array.from({ length: concurrency }, submitInTurn)];
await Promise.all(jobs.map((job) => job.catch((error: unknown) => flaws.push(String(error)))));
const seconds = Math.round((performance.now() - started) / 1000);
await target.stop();
flaws.push(...audit(path.join(folder, SERVER), git, ended));

const { columns, rows = [] } = target.report();
const result = {
  Seed: seed,
  Requests: requests,
  'At a time': concurrency,
  ...columns,
  'Model calls': model.tally.calls,
  'Failed calls': model.tally.failed,
  Succeeded: ended.filter(({ run }) => run.status === 'succeeded').length,
  Flaws: flaws.length,
  Seconds: seconds,
};
for (const table of [rows, [result]]) if (table[0]) printTable(Object.keys(table[0]), table.map(Object.values));
if (flaws.length > 0)
  console.log(`\n${flaws.join('\n')}\n\nThe repository, the data and the log are kept in ${folder}`);
else rmSync(folder, { recursive: true, force: true });
process.exit(flaws.length > 0 ? 1 : 0);
