// How soon each page of the dashboard is usable in Chromium, and how much a first visit transfers.
// Usage: run.ts [RUNS] [VISITS]

import { realpathSync } from 'node:fs';
import path from 'node:path';
import { plural } from '../../config/words.ts';
import { launchChromium } from '../../dev/chromium.ts';
import { generator } from '../../rewards/maths/draw.ts';
import { openDatabase } from '../../store/database.ts';
import * as schema from '../../store/schema.ts';
import { makeHistory } from '../exports/history.ts';
import { inserter } from '../inserter.ts';
import { commitAll } from '../repository.ts';
import { type BenchServer, serve } from '../server.ts';
import { addRuns } from '../stats/history.ts';
import { median, printTable, scratchFolder } from '../support.ts';
import { addLargeRun, DIFF_LINES } from './large-runs.ts';
import { type Visit, visit } from './visit.ts';

const MOST = { usableMs: 1000, kilobytes: 250 };
const A_RUN = 'main li a[href^="/requests/"]';

const [runs = 10_000, visits = 5] = process.argv.slice(2).map(Number);
const folder = realpathSync(scratchFolder());
const browser = await launchChromium();
const rows: string[][] = [];

await withSpans();
await withCommits();
console.log(`${runs} runs; medians of ${visits} first visits in Chromium ${browser.version()}\n`);
await browser.close();
printTable(['Page', 'Usable, ms', 'Slowest visit, ms', 'Longest task, ms', 'Transferred, KB'], rows);

/** A year of runs with their spans, events and outcomes. */
async function withSpans(): Promise<void> {
  const [home, root] = [path.join(folder, 'spans-home'), path.join(folder, 'shop')];
  commitAll(root);
  const db = await openDatabase(home);
  const repositoryId = inserter(db)(schema.repositories, { path: root });
  addRuns(db, { repositoryIds: [repositoryId], from: 0, count: runs, random: generator(1) });
  const large = [1, 500].map((files) => ({ files, id: addLargeRun(db, { root, repositoryId, files }) }));
  db.$client.close();

  const server = await serve({ home, roots: [root] });
  await time(server, 'Requests', '/', [A_RUN, 'dd a[href="/learning"]']);
  await time(server, 'Requests, searched to the oldest', '/?search=run0', [A_RUN]);
  await time(server, 'A run', '/requests/run1', ['[aria-label="Activity"] li']);
  await time(server, "A run's trace", '/requests/run1/trace', ['[aria-label="Spans"] li']);
  for (const { files, id } of large)
    await time(server, `A diff of ${DIFF_LINES} lines in ${plural(files, 'file')}`, `/requests/${id}/attempts`, [
      'ins',
    ]);
  await time(server, 'Learning, all time', '/learning?days=all', ['canvas[width]']);
  await time(server, 'Health, all time', '/health?days=all', ['tbody td']);
  await server.stop();
}

/** Runs on real commits, each of which gives a preference pair. */
async function withCommits(): Promise<void> {
  const [home, repo] = [path.join(folder, 'commits-home'), path.join(folder, 'filters')];
  await makeHistory({ home, repo, runs });
  const server = await serve({ home, roots: [repo] });
  await time(server, 'Datasets', '/datasets', ['a[href^="/datasets/pairs/"]']);
  await server.stop();
}

async function time(server: BenchServer, label: string, page: string, marks: string[]): Promise<void> {
  const url = server.url + page + new URL(server.dashboard).hash;
  const made: Visit[] = [];
  while (made.length < visits) made.push(await visit(browser, url, marks));
  const middle = (figure: keyof Visit) => median(made.map((one) => one[figure]));
  if (middle('usableMs') > MOST.usableMs || middle('kilobytes') > MOST.kilobytes) process.exitCode = 1;
  const slowest = Math.max(...made.map(({ usableMs }) => usableMs));
  const figures = [middle('usableMs'), slowest, middle('longestTaskMs'), middle('kilobytes')];
  rows.push([label, ...figures.map((figure) => figure.toFixed(0))]);
}
