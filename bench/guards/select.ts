// Chooses the cases: `npx tsx bench/guards/select.ts FOLDER... > bench/guards/cases.json`, with a clone in each folder.

import path from 'node:path';
import { type Git, gitIn } from '../../workspace/git/git.ts';
import { type Case, commitsAfter, LATER_COMMITS, placesOf } from './places.ts';

const SAYS_A_CONVENTION =
  /\b(use|using)\b.*\b(instead|rather than)\b|\bprefer\b|\b(don't|do not|stop|avoid) us(e|ing)\b/i;
const LEAST = { places: 4, files: 2, shareOfHunks: 2 / 3 };
const PER_REPOSITORY = 3;
/**
 * Model-labelled from their subjects, before any rule was written: these redesign one component, and leave nothing that
 * someone could get wrong again. The last one repeats another case.
 */
const NO_CONVENTION =
  `73da25a96d 7f627fceee 433801e38a 1f56e50083 9cf579ef01 00b5d77fa6 17e4455f1f 733e54e29d 8c6e01d690
  d77cbfac04 f0f1be76d1 f97e3e90f2 bb29c7721d`.split(/\s+/);

/** The newest that qualify. */
async function casesIn(git: Git, repository: string): Promise<Case[]> {
  const log = await git.text(['log', '--no-merges', '--format=%H %s', 'HEAD']);
  const cases: Case[] = [];
  for (const line of log.split('\n').filter((entry) => SAYS_A_CONVENTION.test(entry) && !/\brevert/i.test(entry))) {
    const commit = line.slice(0, line.indexOf(' '));
    if (NO_CONVENTION.some((start) => commit.startsWith(start))) continue;
    const { hunks, places } = await placesOf(git, commit);
    const [first] = places;
    const isOneSlip = places.length >= LEAST.places && places.length >= LEAST.shareOfHunks * hunks;
    if (!first || !isOneSlip || new Set(places.map(({ file }) => file)).size < LEAST.files) continue;
    if ((await commitsAfter(git, commit)).length < LATER_COMMITS) continue;

    cases.push({ repository, commit, shown: { file: first.file, line: first.line } });
    if (cases.length === PER_REPOSITORY) break;
  }
  return cases;
}

const cases: Case[] = [];
for (const folder of process.argv.slice(2)) cases.push(...(await casesIn(gitIn(folder), path.basename(folder))));
console.log(JSON.stringify(cases, null, 2));
