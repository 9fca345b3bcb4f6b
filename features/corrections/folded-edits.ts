// A squash or an amended commit holds a run's change and people's edits in one. This tells the two apart.

import { groupBy } from '../../config/group-by.ts';
import type { Project } from '../../jobs/project.ts';
import { changesCode } from '../../memory/lessons/cited-code.ts';
import { isChangelog } from '../../memory/recall/conventions/changelog.ts';
import { type Commit, type Mainline, readCommits } from '../../rewards/outcomes/history/commits.ts';
import { makerOf } from '../../shapes/maker.ts';
import type { DeliveredRun } from '../../store/tables/outcomes.ts';
import type { Git } from '../../workspace/git/git.ts';
import { mergeBases, mergeCommits } from '../../workspace/git/merge.ts';
import { findCommit, keepRef } from '../../workspace/git/refs.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { authorOf, type Vouch } from './authors.ts';
import { inOwnWords } from './own-words.ts';

/** Stores a signal for each such landing that has not been `seen`. */
export async function noteFoldedEdits(
  project: Project,
  { runs, mainline, seen }: { runs: DeliveredRun[]; mainline: Mainline; seen: Set<string> },
  { vouch, stop }: { vouch: Vouch; stop: AbortSignal },
): Promise<void> {
  const { store, repository, scrub } = project;
  const folded = runs.filter(({ outcome }) => outcome.landing?.how === 'squash' || outcome.landing?.how === 'rebase');

  for (const [sha = '', [run, ...others]] of groupBy(folded, ({ outcome }) => outcome.landing?.commit)) {
    const landing = mainline.steps[mainline.stepOf.get(sha) ?? -1];
    const key = `landing/${sha}`;
    // In a squash of several runs, each would pass for an edit of the others.
    if (!landing || seen.has(key) || others.length > 0) continue;
    stop.throwIfAborted();

    const at = new Date(landing.time).toISOString();
    const signal = { repositoryId: repository.id, key, kind: 'edit', runId: run.id, at } as const;
    const change = await beforeEdits(project, run, landing);
    const author = change && (await authorOf(repository.git, landing, mainline));
    // A commit in Burnish's name comes from the run's own branch, to which only writers can push.
    if (!author || (author.isPerson && !author.hasPushed && !(await vouch(sha)))) {
      await store.signals.add([{ ...signal, remarks: [], lessonIds: [] }]);
      continue;
    }

    const message = await peoplesLines(repository.git, run, { message: landing.message, hasPushed: author.hasPushed });
    const [{ words = '' } = {}] = inOwnWords({ kind: 'edit', remarks: [{ words: message }] }, scrub).remarks;
    const remark = { words, commit: sha, author: author.isPerson ? author.name : undefined };
    await keepRef(repository, `${run.id}/unedited-${change.from.slice(0, 12)}`, change.to);
    const createdBy = author.isPerson ? makerOf('git', author.name) : makerOf('burnish', 'night');
    await store.signals.add([{ ...signal, createdBy, remarks: [remark], change }]);
  }
}

/** A landing's message is often put together from the run's own, or from its pull request, which may quote a stranger. */
async function peoplesLines(
  git: Git,
  run: DeliveredRun,
  { message, hasPushed }: { message: string; hasPushed: boolean },
) {
  if (message.includes(`burnish show ${run.id}`) || message.includes('### Request')) return '';
  const bare = (line: string) => line.replace(/^[\s*]+/, '').trim();
  const commits = await readCommits(git, [run.commit, `^${run.base}`]);
  const own = new Set(commits.flatMap((commit) => commit.message.split('\n').map(bare)));
  // GitHub takes the subject from the pull request's title.
  const lines = message.split('\n').slice(hasPushed ? 0 : 1);
  return lines.filter((line) => !own.has(bare(line))).join('\n');
}

/** The run's change as it would have landed by itself. Undefined if it did land so, or if that cannot be told. */
async function beforeEdits({ repository, isHidden }: Project, run: DeliveredRun, { sha, parents: [from] }: Commit) {
  const { git } = repository;
  if (!from || !(await findCommit(git, run.commit)) || (await mergeBases(git, from, run.commit)).length === 0) return;
  const { commit: to, conflicts } = await mergeCommits(repository, { ours: from, theirs: run.commit, trusted: from });
  if (conflicts.length > 0) return;

  const own = new Set((await changedFiles(git, from, to)).map(({ path }) => path));
  const edited = (await changedFiles(git, to, sha)).map(({ path }) => path);
  const isAboutRun = edited.some((path) => own.has(path)) || edited.every(isChangelog);
  return isAboutRun && (await changesCode({ git, isHidden }, { from: to, to: sha })) ? { from, to } : undefined;
}
