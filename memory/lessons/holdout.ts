import { drawFrom } from '../../rewards/maths/draw.ts';
import { isKeptByPerson, type StoredLesson } from '../../shapes/learning/lesson.ts';
import type { Draw } from '../../store/tables/lessons/lessons.ts';
import { standingOf } from './evidence.ts';

export type Tried = Pick<StoredLesson, 'id' | 'source' | 'pinned' | 'uses' | 'trial'> &
  Partial<Pick<StoredLesson, 'guard'>>;

/** A new lesson is the likeliest to be needed at once. */
const USES_BEFORE_TRIAL = 5;

/** The judge enforces a guard in every run, so there is no run without its lesson to compare with. */
export const isTrusted = (lesson: Tried): boolean => isKeptByPerson(lesson) || lesson.guard?.enforced === true;

/** Decides whether a run gets a lesson that bears on it. The ids are random, so their hash is a draw that a replay repeats. */
export function drawFor(lesson: Tried, { runId, holdout }: { runId: string; holdout: number }): Draw {
  const mayWithhold = !isTrusted(lesson) && lesson.uses >= USES_BEFORE_TRIAL && standingOf(lesson.trial) === 'unproven';
  const chance = drawFrom(`${runId} ${lesson.id}`);
  return {
    lessonId: lesson.id,
    // A share of none or all leaves nothing to chance.
    inTrial: mayWithhold && holdout > 0 && holdout < 1,
    withheld: mayWithhold && chance < holdout,
  };
}
