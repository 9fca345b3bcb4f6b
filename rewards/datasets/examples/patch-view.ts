import type { RunRecord } from '../../../store/tables/datasets/records.ts';
import { type Code, withCode } from '../git/changes.ts';
import { isInExcludedPair } from '../pairs/exclusions.ts';
import { type PatchPair, patchPairsOf, wantedForPairs } from '../pairs/patch-pairs.ts';
import { type Corpus, type Drop, type Example, modelsOf } from './example.ts';
import { isGood, outcomeOf } from './rank.ts';
import { reconstruct } from './reconstruct.ts';
import { isOverruled, sidesOf, wantedFor } from './sides.ts';
import { tasksOf } from './tasks.ts';

export async function* patchPairs(corpus: Corpus, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  for await (const [run, code] of withCode(corpus, runs.map(wantedForPairs))) {
    const pairs = patchPairsOf(run, code);
    if (pairs.length === 0) yield 'unpaired';
    for (const found of pairs) yield typeof found === 'string' ? found : toExample(corpus, { run, code }, found);
  }
}

function toExample(corpus: Corpus, { run, code }: { run: RunRecord; code: Code }, pair: PatchPair): Example {
  const { source, chosen, rejected, patches, margin, exclusion, task, changes } = pair;
  return {
    ...reconstruct(corpus, { run, code, task, changes }),
    run,
    source,
    answers: patches.map(corpus.replyOf),
    attempt: chosen ?? rejected,
    models: chosen ? modelsOf(chosen, rejected) : modelsOf(rejected),
    margin,
    isExcluded: exclusion !== undefined,
  };
}

/** Every attempt, good or bad. Those of a task share their prompt, which would otherwise give the label away. */
export async function* labelledPatches(corpus: Corpus, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  const wanted = runs.map((run) => wantedFor(run));
  for await (const [run, code] of withCode(corpus, wanted)) {
    for (const task of tasksOf(run)) {
      const sides = sidesOf(run, task, code);
      const shared = reconstruct(corpus, { run, code, task, changes: sides.changes });
      const standing = task.attempts.filter((attempt) => !isOverruled(run, attempt, code));
      for (const attempt of task.attempts) {
        const change = sides.changeOf(attempt);
        const twins = sides.twinsOf(attempt);
        const upheld = twins.filter((twin) => standing.includes(twin));
        const foremost =
          upheld.find((twin) => outcomeOf(run, twin)) ?? upheld.find((twin) => twin.accepted) ?? upheld[0];
        if (typeof change === 'string') yield change;
        else if (!standing.includes(attempt)) yield 'overruled';
        else if (attempt !== foremost) yield 'repeated';
        else {
          const answers = [corpus.replyOf(change.patch)];
          const label = isGood(run, attempt);
          const isExcluded = twins.some((twin) => isInExcludedPair(run, twin));
          yield { ...shared, run, attempt, answers, label, isExcluded, source: 'attempt', models: modelsOf(attempt) };
        }
      }
    }
  }
}
