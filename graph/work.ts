// How the files in a worktree become commits: as attempts, or as the work that a stopped rollout keeps.

import { describeLogging, findLogging, removeLogging, requireHarmless } from '../agents/debug/logging.ts';
import { faultsOf, uncommittableOfChange, type Vetting, withRemedies } from '../agents/edits/uncommittable.ts';
import { conversationName, openConversation } from '../agents/loop/conversation.ts';
import type { Finishing, Submitted } from '../agents/tools/endings.ts';
import { Problem } from '../config/problem.ts';
import { firstFew } from '../config/words.ts';
import { isMerge } from '../shapes/footing.ts';
import { commitMessage, withoutTriggers } from '../workspace/git/commit-message.ts';
import type { Range } from '../workspace/git/diff.ts';
import { editTree, entriesOf } from '../workspace/git/edit-tree.ts';
import { commitTree, keepCommit, keepRef, treeOf } from '../workspace/git/refs.ts';
import { changedFiles } from '../workspace/git/trees.ts';
import { requireResolved } from './footing.ts';
import { formatChange } from './format.ts';
import { writeAcceptance } from './judge/acceptance.ts';
import type { Progress } from './record.ts';
import type { Rollout } from './rollout.ts';
import { undoStrays } from './scope.ts';

type Work = Pick<Rollout, 'spec' | 'record' | 'repository' | 'worktree' | 'secrets'>;

/**
 * Commits the worktree, formatted and less its debug logging, as the next attempt, unless it holds nothing new.
 * Or takes the summary as the answer, if the Coder says that nothing needs to change.
 */
export async function submitAttempt(
  rollout: Rollout,
  summary: string,
  { noChange, isUnexplained }: Finishing,
): Promise<Submitted> {
  const { spec, record, repository, worktree } = rollout;
  const { acceptance, scope } = spec;
  const progress = await record.progress();
  const parent = progress.tip;
  const undone = await undoStrays(rollout, parent);
  if (progress.footing) await requireResolved(repository.git, progress.footing, await worktree.snapshot());
  await rollout.checks.followManifests();
  await writeAcceptance(worktree, acceptance);

  const marked = await worktree.snapshot();
  const logging = await findLogging({ repository, worktree, acceptance }, { from: parent, to: marked });
  requireHarmless(logging);
  const unlogged = logging.length > 0 ? await removeLogging(worktree, logging) : marked;
  const except = acceptance.map(({ path }) => path);
  const { tree, note: formatted } = await formatChange(rollout, { from: parent, to: unlogged, except });
  const note = [undone, formatted].filter(Boolean).join(' ');
  const found = await uncommittableOfChange(vettingOf(rollout), { from: parent, to: tree });
  if (found.length > 0) {
    await record.event({ type: 'warning', text: `The Coder's change was rejected: ${faultsOf(found)}.` });
    throw new Problem('invalid', `Rejected, and not submitted: ${withRemedies(found)}`);
  }

  const changed = (await changedFiles(repository.git, parent, tree)).filter(({ path }) => !except.includes(path));
  const isEmpty = changed.length === 0 && !isMerge(progress.footing);
  // A follow-up such as "thanks" needs no change, and the files of a scope may well need none.
  const isImplied =
    progress.attempts.at(-1)?.accepted || (scope && !isUnexplained && !note && progress.attempts.length === 0);
  if (isEmpty && (noChange || isImplied)) {
    await answer(rollout, progress, isUnexplained ? null : rollout.scrub(summary));
    return { outcome: 'answered', logging };
  }
  if (noChange) {
    const files = changed.length > 0 ? `${firstFew(changed.map(({ path }) => path))} changed` : 'a merge is under way';
    throw new Problem(
      'invalid',
      `You say that nothing needs to change, but ${files}. Undo that, or submit it as a change.`,
    );
  }
  return { outcome: isEmpty ? 'empty' : await commitAttempt(rollout, progress, { tree, summary }), logging, note };
}

/** What has been delivered stands, and earns nothing more. */
async function answer({ spec, record }: Work, progress: Progress, words: string | null): Promise<void> {
  const hasChange = progress.attempts.some(({ accepted }) => accepted);
  if (!hasChange && spec.acceptance.length > 0) {
    throw new Problem('invalid', 'The acceptance tests fail without a change, so one is needed.');
  }
  // To take back a change that was rejected is to give up, unless a person has had a say since.
  if (progress.judgedThisRound.length > 0 && !progress.attempts.at(-1)?.accepted) {
    throw new Problem('invalid', 'Your attempt was rejected. Mend it, or ask the user whether no change is needed.');
  }
  await record.saveAnswer(words);
  await record.saveWork(null);
}

export function vettingOf({ spec, record, repository, secrets }: Work): Vetting {
  return {
    git: repository.git,
    secrets,
    async sources() {
      const messages = (await record.messages()).map(({ text }) => text);
      const name = conversationName('coder', spec.candidate);
      return {
        base: (await record.progress()).tip,
        asked: [spec.prompt, ...messages, ...spec.acceptance.map(({ content }) => content)],
        conversation: spec.settings.coder ? [] : (await openConversation(record, name)).messages,
      };
    },
  };
}

async function commitAttempt(
  { spec, record, repository, secrets }: Work,
  { tip: parent, footing, judgedThisRound }: Progress,
  { tree, summary }: { tree: string; summary: string },
): Promise<Submitted['outcome']> {
  const { git } = repository;
  // Only within a round: a message may have allowed, or its writer mended, what stood against an earlier attempt.
  for (const rejected of judgedThisRound) {
    if (tree === (await treeOf(git, rejected))) return 'unchanged';
  }

  const words = secrets.hide(summary);
  const message = commitMessage(spec.isPublished ? withoutTriggers(words) : words, spec);
  const commit = await commitTree(git, { tree, parent: footing?.parents ?? parent, message });
  // The record numbers it, since a rival may be submitting too.
  const number = await record.submitAttempt({ commit, parent, summary: secrets.scrub(summary) });
  await keepRef(repository, `${spec.runId}/${number}`, commit);
  await record.saveWork(commit);
  // Among rivals, the answer is another's.
  if (!spec.isRival) await record.saveAnswer(null);
  return 'submitted';
}

/** Commits what a stopping rollout has not delivered, so that its worktree can go and a later round can pick it up. */
export async function keepWork(rollout: Work): Promise<void> {
  const { spec, record, repository, worktree } = rollout;
  const { runId, candidate, acceptance } = spec;
  const { tip: parent, footing, work, delivered } = await record.progress();

  const marked = await worktree.snapshot();
  const logging = await findLogging({ repository, worktree, acceptance }, { from: parent, to: marked });
  const harmful = logging.filter((file) => file.isHarmful);
  if (harmful.length > 0) {
    const text = `Removing debug logging from the kept work may have broken the code around it: ${describeLogging(harmful)}.`;
    await record.event({ type: 'warning', text });
  }
  const whole = logging.length > 0 ? await removeLogging(worktree, logging) : marked;
  const isVetted = whole === (await treeOf(repository.git, work ?? parent));
  const tree = isVetted ? whole : await committablePart(rollout, { from: parent, to: whole });

  if (tree === (await treeOf(repository.git, footing?.parent ?? delivered ?? spec.base))) {
    await record.saveWork(null);
  } else if (!work || tree !== (await treeOf(repository.git, work))) {
    const message = commitMessage('Work in progress', spec);
    const name = candidate > 1 ? `${runId}/work-${candidate}` : `${runId}/work`;
    await record.saveWork(await keepCommit(repository, { name, tree, parent: footing?.parents ?? parent, message }));
  } else {
    // Any saved files go.
    await record.saveWork(work);
  }
}

/** The tree `to`, with each file that no commit may hold as it is in `from`. */
async function committablePart(rollout: Work, range: Range): Promise<string> {
  const { git } = rollout.repository;
  const found = await uncommittableOfChange(vettingOf(rollout), range);
  if (found.length === 0) return range.to;
  const text = `The kept work lacks the changes to some files: ${faultsOf(found)}.`;
  await rollout.record.event({ type: 'warning', text });
  const before = await entriesOf(git, range.from);
  return editTree(
    git,
    range.to,
    found.map(({ file }) => ({ path: file, entry: before.get(file) })),
  );
}
