// What 100 guards add to the whole `burnish review` command, on a repository's latest commits.

import path from 'node:path';
import { groupBy } from '../../config/group-by.ts';
import { openProject } from '../../jobs/project.ts';
import { withMatcher } from '../../memory/guards/matcher/matcher.ts';
import { checkRule } from '../../memory/guards/rule.ts';
import type { GuardRule } from '../../shapes/learning/guard.ts';
import { openStore } from '../../store/store.ts';
import { type Git, gitIn } from '../../workspace/git/git.ts';
import { changedFiles, listFiles, readBlobs } from '../../workspace/git/trees.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { BURNISH, measure, median, printTable, scratchFolder } from '../support.ts';

const GUARDS = 100;
const COMMITS = 20;
const REPEATS = 3;

export async function timeGuards(folders: string[]): Promise<void> {
  const rows = [];
  for (const folder of folders) {
    const git = gitIn(folder);
    const homes = { plain: scratchFolder(), guarded: await homeWith(folder, await guardsOfCalls(git)) };
    const timings = (await commitsOfCode(git)).map((commit) => timeReview(folder, commit, homes));
    const added = timings.map((timing) => timing.added).sort((a, b) => a - b);
    const seconds = [
      median(timings.map(({ plain }) => plain)),
      median(added),
      added[Math.floor(0.9 * (added.length - 1))],
      added.at(-1),
      median(timings.map(({ addedCpu }) => addedCpu)),
    ];
    const flagged = timings.filter(({ isFlagged }) => isFlagged).length;
    rows.push([path.basename(folder), ...seconds.map((time = 0) => `${(time * 1000).toFixed(0)} ms`), flagged]);
  }
  const added = ['Added, median', '90th percentile', 'Most', 'CPU added, median'];
  printTable(['Repository', 'Review, no guards', ...added, `Flagged, of ${COMMITS}`], rows);
}

function timeReview(folder: string, commit: string, homes: { plain: string; guarded: string }) {
  const review = [...BURNISH, 'review', '--repo', folder, '--base', `${commit}^`, '--head', commit, '--json'];
  const round = () => ({
    plain: measure(review, { BURNISH_HOME: homes.plain }),
    guarded: measure(review, { BURNISH_HOME: homes.guarded }),
  });
  // The first round fills the index.
  const { violations } = JSON.parse(round().guarded.stdout);
  const rounds = Array.from({ length: REPEATS }, round);
  return {
    isFlagged: violations.length > 0,
    plain: median(rounds.map(({ plain }) => plain.seconds)),
    added: median(rounds.map(({ plain, guarded }) => guarded.seconds - plain.seconds)),
    addedCpu: median(rounds.map(({ plain, guarded }) => guarded.cpuSeconds - plain.cpuSeconds)),
  };
}

/**
 * Each forbids a function or method that the repository really calls, from the commonest to the rarest, in its main
 * language. Real guards are easier: most forbid what is no longer written, so that no file has to be parsed for them.
 */
async function guardsOfCalls(git: Git): Promise<GuardRule[]> {
  const byLanguage = groupBy(await listFiles(git, 'HEAD'), (file) => languageOf(file.path));
  const [language, files = []] =
    [...byLanguage].filter(([name]) => name).sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (!language) throw new Error('The repository has no code in a language that guards check.');
  const texts = [
    ...(
      await readBlobs(
        git,
        files.map(({ blob }) => blob),
      )
    ).values(),
  ].map(String);
  const calls = groupBy(
    texts.flatMap((text) => text.match(/(?<=\w\.)[A-Za-z]\w{3,}(?=\()/g) ?? []),
    (name) => name,
  );
  const names = [...calls].sort((a, b) => b[1].length - a[1].length).map(([name]) => name);

  return withMatcher(async (matcher) => {
    const guards: GuardRule[] = [];
    for (let i = 0; i < GUARDS; i++) {
      const pattern = `$A.${names[Math.floor((i * names.length) / GUARDS)]}($$$)`;
      const checked = await checkRule(matcher, { language, rule: { pattern } });
      if ('error' in checked) throw new Error(checked.error);
      guards.push(checked.guard);
    }
    return guards;
  });
}

async function homeWith(folder: string, rules: GuardRule[]): Promise<string> {
  const store = await openStore(scratchFolder());
  const { repository } = await openProject({ store, env: {} }, path.resolve(folder));
  for (const [i, rule] of rules.entries()) {
    const guard = { ...rule, enforced: true, why: null, replay: null };
    await store.lessons.add(
      { repositoryId: repository.id, text: `Guard ${i}`, guard, createdBy: 'bench', surplus: () => [] },
      'person',
    );
  }
  store.close();
  return store.home;
}

async function commitsOfCode(git: Git): Promise<string[]> {
  const commits: string[] = [];
  for (const commit of (await git.text(['rev-list', '--min-parents=1', '--no-merges', 'HEAD'])).split('\n')) {
    if ((await changedFiles(git, `${commit}^`, commit)).some((file) => languageOf(file.path))) commits.push(commit);
    if (commits.length === COMMITS) break;
  }
  return commits;
}
