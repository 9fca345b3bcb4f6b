// Which lessons reach the Coder and the Reviewer, and when.
import { sizeOfLesson, takeWithin } from '../agents/lessons.ts';
import { drawFor } from '../memory/lessons/holdout.ts';
import { isScopedTo, rankLessons } from '../memory/recall/lessons.ts';
import { charactersIn } from '../models/model.ts';
import { isKeptByPerson } from '../shapes/learning/lesson.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import type { Range } from '../workspace/git/diff.ts';
import { changedFiles } from '../workspace/git/trees.ts';
import type { Rollout } from './rollout.ts';

const REVIEW_CHARACTERS = 16_000;
const WINDOW_SHARE = 0.1;
const MOST_FROM_RUNS = 5;

/**
 * Takes out those that chance withholds from this run, and notes `entering` as the run's own. A lesson enters when it
 * first falls due, before anyone can have read it, so whether a run counts as evidence never depends on its draw.
 */
export async function afterHoldout(
  { spec, record, settings }: Rollout,
  lessons: ActiveLesson[],
  entering = lessons,
): Promise<ActiveLesson[]> {
  if (!spec.learns || lessons.length === 0) return lessons;
  const draw = (lesson: ActiveLesson) => drawFor(lesson, { runId: spec.runId, holdout: settings.lessons.holdout });
  const noted = await record.noteDraws(entering.map(draw));
  return lessons.filter((lesson) => !(noted.find(({ lessonId }) => lessonId === lesson.id) ?? draw(lesson)).withheld);
}

/** Those that bear on a change: every correction that is for its files while they fit, and then the best from runs. */
export async function reviewLessons(rollout: Rollout, { from, to }: Range, diff: string): Promise<ActiveLesson[]> {
  const { spec, record, repository, session } = rollout;
  const { reviewer } = session.models;
  const files = (await changedFiles(repository.git, from, to)).map(({ path }) => path);
  const inScope = (await record.lessons()).filter((lesson) => lesson.paths.length === 0 || isScopedTo(lesson, files));
  const ranked = rankLessons(inScope, { request: spec.prompt, files, code: diff });

  const corrections = ranked.filter(({ lesson }) => isKeptByPerson(lesson));
  const taught = ranked.filter(({ lesson, bears }) => bears && !isKeptByPerson(lesson)).slice(0, MOST_FROM_RUNS);
  const room = Math.min(REVIEW_CHARACTERS, reviewer ? charactersIn(reviewer, WINDOW_SHARE) : REVIEW_CHARACTERS);
  const due = takeWithin(
    [...corrections, ...taught].map(({ lesson }) => lesson),
    room,
    sizeOfLesson,
  );
  // One with paths can still reach the Coder, and only after a rejection that the lesson itself may have caused.
  const scoped = due.filter(({ paths }) => paths.length > 0);
  return afterHoldout(rollout, due, scoped);
}
