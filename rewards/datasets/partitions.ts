import type { RunRecord } from '../../store/tables/datasets/records.ts';
import type { CollectedTrial } from '../../store/tables/datasets/tasks.ts';
import { gitIn } from '../../workspace/git/git.ts';
import type { Corpus } from './examples/example.ts';
import { heldOutIn } from './held-out/held-out.ts';

/** Where some runs are, and what is known of them beyond their records. */
export interface Partition {
  corpus: Corpus;
  /** The repository whose held-out tasks apply. */
  origin: Corpus;
  holds: 'runs' | 'commits' | 'tasks';
  annotate(run: RunRecord): RunRecord;
}

/** Each repository's own runs, scored commits and tasks, then the runs that `collect` made for it. These have a git each, and go by its name. */
export async function* partitionsOf(corpora: Corpus[]): AsyncIterable<Partition> {
  for (const origin of corpora) {
    for (const holds of ['runs', 'commits', 'tasks'] as const) {
      yield { corpus: origin, origin, holds, annotate: (run) => run };
    }
    for (const trial of await origin.datasets.collected(origin.repository.id)) {
      const repository = { ...origin.repository, id: trial.id, git: gitIn(trial.path), archive: undefined };
      const isHeldOut = (await heldOutIn(origin)).hasTask(trial.task);
      const annotate = (run: RunRecord) => graded(run, trial, isHeldOut);
      yield { corpus: { ...origin, repository }, origin, holds: 'runs', annotate };
    }
  }
}

function graded(run: RunRecord, { solvedAttempts, task }: CollectedTrial, isHeldOut: boolean): RunRecord {
  const attempts = run.attempts.map((attempt) => ({ ...attempt, solved: solvedAttempts.includes(attempt.number) }));
  return { ...run, attempts, collected: task, withheld: isHeldOut ? 'held-out' : undefined };
}
