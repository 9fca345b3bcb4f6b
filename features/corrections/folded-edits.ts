// A squash or an amended commit holds a run's change and people's edits in one. This tells the two apart.
import { groupBy } from '../../config/group-by.ts';
import type { Project } from '../../jobs/project.ts';
import { changesCode } from '../../memory/lessons/cited-code.ts';
import type { Commit, Mainline } from '../../rewards/outcomes/history/commits.ts';
import type { DeliveredRun } from '../../store/tables/outcomes.ts';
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

    // Any other message was put together from the run's, or from its pull request, which may quote a stranger.
    const message = author.hasPushed && !landing.message.includes(run.id) ? landing.message : '';
    const [{ words = '' } = {}] = inOwnWords({ kind: 'edit', remarks: [{ words: message }] }, scrub).remarks;
    const remark = { words, commit: sha, author: author.isPerson ? author.name : undefined };
    await keepRef(repository, `${run.id}/unedited-${change.from.slice(0, 12)}`, change.to);
    await store.signals.add([{ ...signal, remarks: [remark], change }]);
  }
}

/** The run's change as it would have landed by itself. Undefined if it did land so, or if that cannot be told. */
async function beforeEdits({ repository, isHidden }: Project, run: DeliveredRun, { sha, parents: [from] }: Commit) {
  const { git } = repository;
  if (!from || !(await findCommit(git, run.commit)) || (await mergeBases(git, from, run.commit)).length === 0) return;
  const { commit: to, conflicts } = await mergeCommits(repository, { ours: from, theirs: run.commit, trusted: from });
  if (conflicts.length > 0) return;

  const own = new Set((await changedFiles(git, from, to)).map(({ path }) => path));
  const touchesOwn = (await changedFiles(git, to, sha)).some(({ path }) => own.has(path));
  return touchesOwn && (await changesCode({ git, isHidden }, { from: to, to: sha })) ? { from, to } : undefined;
}
