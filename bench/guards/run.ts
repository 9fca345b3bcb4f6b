// How well guards that a model writes from one correction hold on real convention fixes.
//
//   npm run bench:guards -- FOLDER...                  asks the Memory model that BURNISH_MODEL names
//   npm run bench:guards -- --save FILE FOLDER...      and keeps what it wrote
//   npm run bench:guards -- --lessons FILE FOLDER...   scores such a file again, with no model
//   npm run bench:guards -- --timing FOLDER...         times 100 guards instead

import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { percent } from '../../config/words.ts';
import { openProject } from '../../jobs/project.ts';
import { openStore } from '../../store/store.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { median, printTable, scratchFolder } from '../support.ts';
import type { Case } from './places.ts';
import { timeGuards } from './timing.ts';
import { openTrial, type Score, type Written } from './trial.ts';

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: 'string', default: path.join(import.meta.dirname, 'cases.json') },
    lessons: { type: 'string' },
    save: { type: 'string' },
    /** How many cases ask the model at once. */
    parallel: { type: 'string', default: '4' },
    timing: { type: 'boolean' },
  },
});
if (folders.length === 0) throw new Error('Give the folders of clones, named as in bench/guards/cases.json.');

async function openTrials() {
  const cases: Case[] = JSON.parse(await readFile(values.cases, 'utf8'));
  const store = await openStore(scratchFolder());
  const trials = [];
  for (const folder of folders) {
    const own = cases.filter(({ repository }) => repository === path.basename(folder));
    if (own.length === 0) continue;
    // The trials write objects, which have no place in the user's clone.
    const copy = scratchFolder();
    await gitIn(copy).text(['clone', '--quiet', '--shared', '--no-checkout', path.resolve(folder), '.']);
    const project = await openProject({ store, env: process.env }, copy);
    for (const one of own) {
      const subject = await project.repository.git.text(['show', '--no-patch', '--format=%s', one.commit]);
      trials.push({ ...one, subject, ...(await openTrial(project, one)) });
    }
  }
  return trials;
}

async function askAll(trials: { commit: string; ask(): Promise<Written[]> }[]): Promise<Record<string, Written[]>> {
  const written = Object.fromEntries(trials.map(({ commit }): [string, Written[]] => [commit, []]));
  const waiting = trials.values();
  const lanes = Array.from({ length: Number(values.parallel) }, async () => {
    for (const { commit, ask } of waiting) written[commit] = await ask();
  });
  await Promise.all(lanes);
  if (values.save) await writeFile(values.save, `${JSON.stringify(written, null, 2)}\n`);
  return written;
}

function summarise(all: (Score & { hasGuard: boolean })[]): string {
  const admitted = all.filter((score) => score.admitted);
  const sum = (scores: Score[], of: (score: Score) => number) => scores.reduce((total, score) => total + of(score), 0);
  const share = (part: number, whole: number) => `${part} of ${whole} (${percent(whole ? part / whole : 0)})`;
  const found = sum(admitted, (score) => score.found);
  const recalls = admitted.map((score) => score.found / score.others);
  return [
    `Guards written: ${share(all.filter(({ hasGuard }) => hasGuard).length, all.length)}`,
    `Admitted: ${share(admitted.length, all.length)}`,
    `Other places found, where admitted: ${share(
      found,
      sum(admitted, ({ others }) => others),
    )}; of the median case, ${percent(median(recalls))}`,
    `Other places found, in all cases: ${share(
      found,
      sum(all, ({ others }) => others),
    )}`,
    `Later commits with an alarm: ${share(
      sum(admitted, ({ alarms }) => alarms.length),
      sum(admitted, ({ laterCommits }) => laterCommits),
    )}`,
    `Cases with alarms on at most 2% of them: ${share(admitted.filter(({ alarms, laterCommits }) => alarms.length <= 0.02 * laterCommits).length, admitted.length)}`,
  ].join('\n');
}

const notAdmitted = (hasGuard: boolean) => (hasGuard ? 'refused' : 'none');

async function scoreGuards(): Promise<void> {
  const trials = await openTrials();
  const written: Record<string, Written[]> = values.lessons
    ? JSON.parse(await readFile(values.lessons, 'utf8'))
    : await askAll(trials);
  const results = [];
  for (const trial of trials) {
    const lessons = written[trial.commit] ?? [];
    results.push({ ...trial, ...(await trial.score(lessons)), hasGuard: lessons.some(({ guard }) => guard) });
  }

  for (const { repository, commit, alarms } of results) {
    for (const alarm of alarms) console.error(`${repository} ${commit.slice(0, 7)}, alarm: ${oneLine(alarm, 200)}`);
  }
  printTable(
    ['Repository', 'Commit', 'Subject', 'Guard', 'Other places found', 'Flags in the fix', 'Alarms'],
    results.map(({ repository, commit, subject, admitted, hasGuard, found, others, flaggedInFix, alarms }) => [
      repository,
      commit.slice(0, 7),
      oneLine(subject, 60),
      admitted ? 'admitted' : notAdmitted(hasGuard),
      `${found} of ${others}`,
      ...(admitted ? [flaggedInFix, alarms.length] : ['', '']),
    ]),
  );
  console.log(`\n${summarise(results)}`);
}

await (values.timing ? timeGuards(folders) : scoreGuards());
