import type { RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import { type Code, withCode } from '../git/changes.ts';
import { type Drop, type Example, modelsOf, type Origin } from './example.ts';
import { marginOf, repairsOf, rivalriesOf } from './pairs.ts';
import { isGood, outcomeOf } from './rank.ts';
import { reconstruct } from './reconstruct.ts';
import { sidesOf, wantedFor } from './sides.ts';
import { historyOf, type Task, tasksOf } from './tasks.ts';

export async function* patchPairs(origin: Origin, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  const wanted = runs.map((run) => wantedFor(run, keptRanges(run)));
  for await (const [run, code] of withCode(origin, wanted)) {
    const pairs = [
      ...tasksOf(run).flatMap((task) => [...pairsIn(origin, { run, code, task })]),
      ...kept(origin, run, code),
    ];
    yield* pairs.length > 0 ? pairs : (['unpaired'] as const);
  }
}

function* pairsIn(origin: Origin, scene: { run: RunRecord; code: Code; task: Task }): Iterable<Example | Drop> {
  const { run, code, task } = scene;
  const pairs = [...repairsOf(run, task), ...rivalriesOf(run, task)];
  if (pairs.length === 0) return;
  const sides = sidesOf(run, task, code);
  const shared = reconstruct(origin, { ...scene, changes: sides.changes });
  const seen = new Set<string>();

  for (const pair of pairs) {
    if (typeof pair === 'string') {
      yield pair;
      continue;
    }
    const patches = sides.patchesOf(pair);
    if (typeof patches === 'string') yield patches;
    else if (seen.has(patches.join('\0'))) yield 'repeated';
    else {
      seen.add(patches.join('\0'));
      const { source, chosen, rejected } = pair;
      const answers = patches.map(origin.replyOf);
      yield {
        ...shared,
        run,
        source,
        answers,
        attempt: chosen,
        models: modelsOf(chosen, rejected),
        margin: marginOf(pair),
      };
    }
  }
}

/** What people kept, and all that the run delivered. Both start from the run's base, follow-ups included. */
function keptRanges({ base, commit, outcome: { keptCommit } }: RunRecord): Range[] {
  return keptCommit && commit ? [keptCommit, commit].map((to) => ({ from: base, to })) : [];
}

function kept(origin: Origin, run: RunRecord, code: Code): (Example | Drop)[] {
  const attempt = run.attempts.findLast((other) => outcomeOf(run, other));
  const [theirs, ours] = keptRanges(run).map(code.changeOf);
  if (!attempt || !theirs || !ours) return [];
  if (run.outcome.reverted) return ['disowned'];
  if (typeof theirs === 'string') return [theirs];
  if (typeof ours === 'string') return [ours];
  if (theirs.patch === ours.patch) return ['identical'];

  const history = historyOf(run, attempt).filter(({ type }) => type !== 'delivered');
  const task = { parent: run.base, history, attempts: run.attempts };
  const shared = reconstruct(origin, { run, code, task, changes: [theirs, ours] });
  const answers = [theirs.patch, ours.patch].map(origin.replyOf);
  return [{ ...shared, run, attempt, answers, source: 'kept', models: modelsOf(attempt), margin: 0 }];
}

/** Every attempt, good or bad. Those of a task share their prompt, which would otherwise give the label away. */
export async function* labelledPatches(origin: Origin, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  const wanted = runs.map((run) => wantedFor(run));
  for await (const [run, code] of withCode(origin, wanted)) {
    for (const task of tasksOf(run)) {
      const sides = sidesOf(run, task, code);
      const shared = reconstruct(origin, { run, code, task, changes: sides.changes });
      for (const attempt of task.attempts) {
        const change = sides.changeOf(attempt);
        const twins = sides.twinsOf(attempt);
        const foremost = twins.find((twin) => outcomeOf(run, twin)) ?? twins.find((twin) => twin.accepted) ?? twins[0];
        if (typeof change === 'string') yield change;
        else if (attempt !== foremost) yield 'repeated';
        else {
          const answers = [origin.replyOf(change.patch)];
          const label = isGood(run, attempt);
          yield { ...shared, run, attempt, answers, label, source: 'attempt', models: modelsOf(attempt) };
        }
      }
    }
  }
}

/** Prompts alone, for a trainer that samples its own patches and has them scored. */
export async function* scorableTasks(origin: Origin, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  const unscorable = runs.map(whyUnscorable);
  yield* unscorable.filter((drop) => drop !== undefined);

  const scorable = runs.filter((_, i) => !unscorable[i]);
  const wanted = scorable.map((run) => ({ ...wantedFor(run), commits: [run.base] }));
  for await (const [run, code] of withCode(origin, wanted)) {
    const attempts = run.attempts.filter(({ parent }) => parent === run.attempts[0]?.parent);
    const task = { parent: run.base, history: [], attempts };
    const { changes } = sidesOf(run, task, code);
    const attempt = attempts.find((other) => outcomeOf(run, other)) ?? attempts.at(-1);
    const shared = reconstruct(origin, { run, code, task, changes });
    if (changes.includes('commit-gone')) yield 'commit-gone';
    else yield { ...shared, run, attempt, answers: [], source: 'task', models: modelsOf(...attempts) };
  }
}

function whyUnscorable({ acceptance, attempts, status, collected }: RunRecord): Drop | undefined {
  if (collected?.isRepeat) return 'repeated';
  // Acceptance tests that pass at the base stop a run before its first attempt.
  const isProven = acceptance.length > 0 && (attempts.length > 0 || status === 'budget_exhausted');
  return isProven || collected?.hasTests ? undefined : 'no-acceptance';
}
