// One patch can be judged more than once: after a person's permission, for a rival, or when a request is made again.
import type { JudgedAttempt, JudgedRun, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import type { Code } from '../git/changes.ts';
import { isGood, isUnproven, outcomeOf, rangeOf } from './rank.ts';

interface Judgement {
  attempt: JudgedAttempt;
  label: boolean;
  weight: number;
}

/** The same patch has the other label on better grounds. That one stands, and this attempt gives no row. */
export function isOverruled(run: RunRecord, attempt: JudgedAttempt, code: Code): boolean {
  const others = couldOverrule(run, attempt);
  const patch = others.length > 0 && patchOf(attempt, code);
  const weightiest = patch && others.find((other) => patchOf(other.attempt, code) === patch);
  return weightiest ? weightiest.label !== isGood(run, attempt) : false;
}

/** The changes that `isOverruled` compares. Most runs have none. */
export function contestedRanges(run: RunRecord): Range[] {
  return run.attempts.flatMap((attempt) => {
    const others = couldOverrule(run, attempt);
    return others.length > 0 ? [attempt, ...others.map((other) => other.attempt)].map(rangeOf) : [];
  });
}

/** Undefined for a change that no dataset shows. */
export function patchOf(attempt: JudgedAttempt, code: Code): string | undefined {
  const change = code.changeOf(rangeOf(attempt));
  return typeof change === 'string' ? undefined : change.patch;
}

/** The weightier judgements on the same parent, the weightiest first. None if they all agree with the attempt's own. */
function couldOverrule(run: RunRecord, attempt: JudgedAttempt): Judgement[] {
  const own = judgementOf(run, attempt);
  const weightier = [run, ...run.repeats]
    .flatMap((owner) =>
      owner.attempts.filter(({ parent }) => parent === attempt.parent).map((other) => judgementOf(owner, other)),
    )
    .filter(({ weight }) => weight > own.weight);
  return weightier.some(({ label }) => label !== own.label) ? weightier.sort((a, b) => b.weight - a.weight) : [];
}

/**
 * People outrank the checks. Within each, a yes outranks a no: the second of two like branches is rejected as needless,
 * and files that were accepted once had been refused for want of a permission, or by chance.
 */
function judgementOf(run: JudgedRun, attempt: JudgedAttempt): Judgement {
  const label = isGood(run, attempt);
  const outcome = outcomeOf(run, attempt);
  const isDecided = outcome !== undefined && (outcome.landed || outcome.reverted || outcome.verdict !== null);
  return { attempt, label, weight: label && isUnproven(attempt) ? -1 : 2 * Number(isDecided) + Number(label) };
}
