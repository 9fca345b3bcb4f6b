import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import type { Change, Code, Wanted } from '../git/changes.ts';
import type { Drop } from './example.ts';
import { contestedRanges, isOverruled, patchOf } from './overruled.ts';
import type { Pair } from './pairs.ts';
import { compare, rangeOf } from './rank.ts';
import type { Task } from './tasks.ts';

export function wantedFor(run: RunRecord, more: Range[] = []): Wanted {
  const ranges = [...run.attempts.map(rangeOf), ...contestedRanges(run), ...more];
  return { run, ranges, commits: ranges.map(({ from }) => from) };
}

/**
 * For rows that show no patch, and read git only to find twins. A lone Coder that hears nothing new has none, since it
 * may not submit rejected files again.
 */
export function wantedForTwins(run: RunRecord): Wanted {
  const mayHaveTwins = hasRivals(run) || run.remarks.length > 0 || run.repeats.length > 0;
  return mayHaveTwins ? wantedFor(run) : { run, ranges: [], commits: [] };
}

export function hasRivals({ attempts }: RunRecord): boolean {
  return new Set(attempts.map(({ candidate }) => candidate)).size > 1;
}

export type Sides = ReturnType<typeof sidesOf>;

/** A task's attempts by what they change. */
export function sidesOf(run: RunRecord, task: Task, code: Code) {
  const changes = new Map(task.attempts.map((attempt) => [attempt, code.changeOf(rangeOf(attempt))]));
  const changeOf = (attempt: JudgedAttempt): Change | Drop => changes.get(attempt) ?? 'commit-gone';
  const patches = new Map(task.attempts.map((attempt) => [attempt, patchOf(attempt, code)]));
  const twinsOf = (attempt: JudgedAttempt) =>
    task.attempts.filter(
      (other) => other === attempt || (patches.get(other) && patches.get(other) === patches.get(attempt)),
    );

  return {
    changes: [...changes.values()],
    changeOf,
    /** The attempts with the very same patch, itself among them. */
    twinsOf,

    /** A pair's chosen and rejected patch, or why it teaches nothing. */
    patchesOf({ chosen, rejected }: Pair): [string, string] | Drop {
      const [better, worse] = [changeOf(chosen), changeOf(rejected)];
      if (typeof better === 'string') return better;
      if (typeof worse === 'string') return worse;
      if (better.patch === worse.patch) return 'identical';
      if ([chosen, rejected].some((side) => isOverruled(run, side, code))) return 'overruled';
      // Or the same two patches could be paired both ways round.
      if (twinsOf(rejected).some((twin) => compare(run, twin, chosen) >= 0)) return 'overruled';
      return [better.patch, worse.patch];
    },
  };
}
