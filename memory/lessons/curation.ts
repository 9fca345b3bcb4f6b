import { isKeptByPerson, type StoredLesson } from '../../shapes/learning/lesson.ts';
import type { Surplus } from '../../store/tables/lessons/lessons.ts';
import { standingOf } from './evidence.ts';
import type { Tried } from './holdout.ts';

const WORTH = { harmful: 0, unproven: 1, proven: 2, guarded: 3, kept: 4 };

export function isDueToRetire(lesson: Tried): boolean {
  return !isKeptByPerson(lesson) && standingOf(lesson.trial) === 'harmful';
}

/** An entry of learnings.md has no guard and no paths, and is recalled only where it matches, as a correction must not be. */
export function canBeAdopted({ source, paths, guard }: StoredLesson): boolean {
  return source !== 'correction' && paths.length === 0 && !guard?.enforced;
}

/** Corrections need no room. It goes to people's lessons, guards, the proven, and then those last recalled. */
export function surplusOver(budget: number): Surplus {
  const worthOf = (lesson: StoredLesson) => {
    if (isKeptByPerson(lesson)) return WORTH.kept;
    return WORTH[lesson.guard?.enforced ? 'guarded' : standingOf(lesson.trial)];
  };
  const lastNeeded = ({ lastMatchedAt, createdAt }: StoredLesson) => Date.parse(lastMatchedAt ?? createdAt);
  return (active) =>
    active
      .filter(({ source }) => source !== 'correction')
      .toSorted((a, b) => worthOf(b) - worthOf(a) || lastNeeded(b) - lastNeeded(a))
      .slice(budget)
      .map(({ id }) => id);
}
