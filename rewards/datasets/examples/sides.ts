import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import type { Change, Code, Wanted } from '../git/changes.ts';
import type { Drop } from './example.ts';
import type { Pair } from './pairs.ts';
import { isDisowned } from './rank.ts';
import type { Task } from './tasks.ts';

export const rangeOf = ({ parent, commit }: JudgedAttempt): Range => ({ from: parent, to: commit });

export function wantedFor(run: RunRecord, more: Range[] = []): Wanted {
  const ranges = [...run.attempts.map(rangeOf), ...more];
  return { run, ranges, commits: ranges.map(({ from }) => from) };
}

export type Sides = ReturnType<typeof sidesOf>;

/** A task's attempts by what they change. */
export function sidesOf(run: RunRecord, task: Task, code: Code) {
  const changes = new Map(task.attempts.map((attempt) => [attempt, code.changeOf(rangeOf(attempt))]));
  const changeOf = (attempt: JudgedAttempt): Change | Drop => changes.get(attempt) ?? 'commit-gone';
  const patchOf = (attempt: JudgedAttempt) => {
    const change = changeOf(attempt);
    return typeof change === 'string' ? undefined : change.patch;
  };
  const twinsOf = (attempt: JudgedAttempt) =>
    task.attempts.filter((other) => other === attempt || (patchOf(other) && patchOf(other) === patchOf(attempt)));

  return {
    changes: [...changes.values()],
    changeOf,
    /** The attempts with the very same patch, itself among them. What people made of one holds for all. */
    twinsOf,

    /** A pair's chosen and rejected patch, or why it teaches nothing. */
    patchesOf({ chosen, rejected }: Pair): [string, string] | Drop {
      const [better, worse] = [changeOf(chosen), changeOf(rejected)];
      if (typeof better === 'string') return better;
      if (typeof worse === 'string') return worse;
      if (better.patch === worse.patch) return 'identical';
      if (twinsOf(chosen).some((twin) => isDisowned(run, twin))) return 'disowned';
      return [better.patch, worse.patch];
    },
  };
}
