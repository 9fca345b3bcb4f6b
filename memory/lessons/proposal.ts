import path from 'node:path';
import { findFile } from '../../config/text-file.ts';
import { fingerprintOf, type StoredLesson } from '../../shapes/learning/lesson.ts';
import type { LessonTable } from '../../store/tables/lessons/lessons.ts';
import { editTree } from '../../workspace/git/edit-tree.ts';
import type { Git } from '../../workspace/git/git.ts';
import { advanceBranch, findCommit, resolveCommit, rewriteBranch, treeOf } from '../../workspace/git/refs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import { BRANCH, entriesAt, LEARNINGS, learningsAt, loadLearningsFile } from './adoption.ts';
import { canBeAdopted } from './curation.ts';
import { describeEffect, effectOf, standingOf } from './evidence.ts';

export interface Proposal {
  /** How many lessons are new on the branch. */
  proposed: number;
  warnings: string[];
}

/** Makes the branch one commit on the target, which adds the proven lessons. Each lesson is offered only once. */
export async function proposeLessons(
  table: Pick<LessonTable, 'active' | 'markProposed'>,
  { repository, isHidden }: { repository: Repository; isHidden: IsHidden },
  { target, now }: { target: string; now: Date },
): Promise<Proposal> {
  const { git } = repository;
  const active = (await table.active(repository.id)).filter(canBeAdopted).toReversed();
  const isNew = (lesson: StoredLesson) => !lesson.proposedAt && standingOf(lesson.trial) === 'proven';
  const tip = await findCommit(git, `refs/heads/${BRANCH}`);
  if (!tip && !active.some(isNew)) return { proposed: 0, warnings: [] };

  const base = await resolveCommit(git, target);
  const [onBranch, onTarget] = [tip ? await entriesAt(git, tip) : new Set(), await entriesAt(git, base)];
  const wanted = active
    .filter((lesson) => isNew(lesson) || (lesson.proposedAt && onBranch.has(fingerprintOf(lesson.text))))
    .filter((lesson) => !onTarget.has(fingerprintOf(lesson.text)));
  const waiting = (why: string) => ({
    proposed: 0,
    warnings: wanted.some(isNew) ? [`Proven lessons wait to be proposed: ${why}`] : [],
  });

  const unmerged = tip ? await peopleBehind(git, `${base}..${tip}`) : [];
  if (wanted.length + unmerged.length === 0) return { proposed: 0, warnings: [] };
  const burnish = (await git.text(['var', 'GIT_COMMITTER_IDENT'])).match(/<(.*)>/)?.[1];
  if (unmerged.some((email) => email !== burnish))
    return waiting(`${BRANCH} has commits of a person's. Merge or delete that branch.`);

  const file = await learningsAt(git, base);
  const name = file?.path ?? path.basename((await findFile(repository.root, LEARNINGS)) ?? LEARNINGS);
  if (isHidden(name)) return waiting(`.burnishignore hides ${name}. Take it out of that file.`);
  if (file && !file.mode.startsWith('100')) return waiting(`${name} is no ordinary file. Make it one.`);

  const { canHold } = await loadLearningsFile();
  const lessons = wanted.filter(({ text }) => canHold(file?.bytes, text));
  const commit = lessons.length > 0 ? await commitLessons(git, { base, tip, name, file, lessons }) : base;
  const isMoved = tip
    ? await rewriteBranch(repository, { branch: BRANCH, from: tip, to: commit })
    : lessons.length === 0 || (await advanceBranch(repository, BRANCH, commit));
  if (!isMoved) return waiting(`${BRANCH} is checked out, or another branch's name is in its way. Free it.`);

  const offered = lessons.filter(isNew).map(({ id }) => id);
  await table.markProposed(offered, now);
  const unfit = `${name} cannot hold them. Save it as UTF-8, and close any open code block or comment.`;
  return { proposed: offered.length, warnings: lessons.length < wanted.length ? waiting(unfit).warnings : [] };
}

/** Committers too, since an amended commit keeps its author. */
async function peopleBehind(git: Git, range: string): Promise<string[]> {
  const lines = (await git.text(['rev-list', '--format=by %ae%nby %ce', range])).split('\n');
  return lines.filter((line) => line.startsWith('by ')).map((line) => line.slice('by '.length));
}

interface Change {
  base: string;
  tip: string | undefined;
  name: string;
  file: { mode: string; bytes: Buffer } | undefined;
  lessons: StoredLesson[];
}

/** Returns `tip` where that already is this change. */
async function commitLessons(git: Git, { base, tip, name, file, lessons }: Change): Promise<string> {
  const { withLessons } = await loadLearningsFile();
  const texts = lessons.map(({ text }) => text);
  const object = await git.text(['hash-object', '-w', '--stdin'], { input: withLessons(file?.bytes, texts) });
  const tree = await editTree(git, base, [{ path: name, entry: { mode: file?.mode ?? '100644', object } }]);
  if (tip && (await treeOf(git, tip)) === tree && (await findCommit(git, `${tip}^`)) === base) return tip;

  const evidence = lessons.map(({ id, trial }) => {
    const runs = trial.shown.runs + trial.withheld.runs;
    return `Lesson ${id}: ${describeEffect(effectOf(trial))} points of success, over ${runs} runs.`;
  });
  const input = `Add proven lessons to ${name}\n\n${evidence.join('\n')}\n`;
  return git.text(['commit-tree', tree, '-p', base], { input });
}
