import { isKeptByPerson, type StoredLesson } from '../../shapes/learning/lesson.ts';
import type { Surplus } from '../../store/tables/lessons/lessons.ts';
import { standingOf } from './evidence.ts';
import type { Tried } from './holdout.ts';

const WORTH = { harmful: 0, unproven: 1, proven: 2 };

export function isDueToRetire(lesson: Tried): boolean {
  return !isKeptByPerson(lesson) && standingOf(lesson.trial) === 'harmful';
}

/** An entry of learnings.md has no guard and no paths, and is recalled only where it matches, as a correction must not be. */
export function canBeAdopted({ source, paths, guard }: StoredLesson): boolean {
  return source !== 'correction' && paths.length === 0 && !guard?.enforced;
}

/** Corrections need no room. It goes to people's lessons, then to the proven, then to those that a request last had use for. */
export function surplusOver(budget: number): Surplus {
  const worthOf = (lesson: StoredLesson) => (isKeptByPerson(lesson) ? 3 : WORTH[standingOf(lesson.trial)]);
  const lastNeeded = ({ lastMatchedAt, createdAt }: StoredLesson) => Date.parse(lastMatchedAt ?? createdAt);
  return (active) =>
    active
      .filter(({ source }) => source !== 'correction')
      .toSorted((a, b) => worthOf(b) - worthOf(a) || lastNeeded(b) - lastNeeded(a))
      .slice(budget)
      .map(({ id }) => id);
}
