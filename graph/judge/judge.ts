// The one judge of a change, in two stages. A run takes each as a node of its own, so that a crash repeats at most one.
//
//   verifyChange   runs the code:   the checks against their baseline, and whether they passed honestly (verify.ts)
//                                   (then, of a green change, whether its tests need its code: proven.ts)
//   reachVerdict   reads the code:  duplicates and guards, and from all of it, acceptance and reward
//
// For a change that is no run's, set-up.ts first does in a borrowed worktree what `prepare` does for a run.
import { randomUUID } from 'node:crypto';
import { groupBy } from '../../config/group-by.ts';
import { Problem } from '../../config/problem.ts';
import type { RewardWeights } from '../../config/settings.ts';
import { runGuards } from '../../memory/guards/violations.ts';
import type { Memory } from '../../memory/memory.ts';
import { openMemory } from '../../memory/memory.ts';
import { shapeReward } from '../../rewards/shape.ts';
import type { Attempt, Duplicate, Place, Reward } from '../../shapes/attempt.ts';
import type { Findings, GuardFindings, ReviewFindings } from '../../shapes/code/findings.ts';
import type { Violation } from '../../shapes/learning/guard.ts';
import type { Verification } from '../../store/tables/attempts.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Workspace } from '../workspace.ts';
import { borrowWorktree, type Loan } from '../worktrees.ts';
import { isProven } from './proven.ts';
import { setUpAndVerify, type Unjudged, type Verified } from './set-up.ts';
import type { Change, Terms } from './terms.ts';
import { isGreen } from './verify.ts';

/** All that stands for or against a change. */
export interface Evidence extends Verification {
  duplicates: Duplicate[];
  violations: Violation[];
}

export interface Judged extends Pick<ReviewFindings, 'suggestions' | 'unchecked' | 'skippedGuards'> {
  evidence: Evidence;
  accepted: boolean;
  reward: Reward;
}

export type Verdict =
  (Judged & Pick<Attempt, 'proven'> & Pick<Verified, 'baseline' | 'start'> & { status: 'judged' }) | Unjudged;

/**
 * Judges a change in a worktree of its own. It calls no model, and writes nothing to the record.
 * With no `baselineScope`, a doubtful baseline serves this verdict alone.
 */
export async function judge(workspace: Workspace & Loan, change: Change, given: Partial<Terms>): Promise<Verdict> {
  const terms = { baselineScope: randomUUID(), ...given };
  const { signal, settings } = workspace;
  const memory = terms.allowDuplicates ? undefined : await openMemory(workspace);
  let verified: (Verified & Pick<Attempt, 'proven'>) | Unjudged;
  try {
    verified = await borrowWorktree(workspace, change.from, async (open) => {
      // The duplicate gate needs nothing from the checks, and is done by the time that they are.
      const meanwhile = async () => memory?.reviewAhead(forGate(change, terms));
      const found = await setUpAndVerify(open, { ...change, meanwhile }, terms);
      if (found.status !== 'verified') return found;
      const { baseline, verification } = found;
      const proven = terms.prove ? await isProven(open, { ...change, baseline }, { ...terms, verification }) : null;
      return { ...found, proven };
    });
  } catch (error) {
    if (signal.aborted || !(error instanceof Problem)) throw error;
    return { status: 'cannot-run', problem: error };
  }
  // Checks that were cut short say nothing about the change.
  signal.throwIfAborted();
  if (verified.status !== 'verified') return verified;

  const { baseline, start, verification, proven } = verified;
  const judged = !memory
    ? {
        ...weigh({ ...verification, duplicates: [], violations: [] }, terms, settings.rewards),
        suggestions: [],
        unchecked: [],
        skippedGuards: [],
      }
    : await reachVerdict({ ...workspace, memory }, { ...change, verification }, terms);
  return { status: 'judged', baseline, start, proven, ...judged };
}

export async function reachVerdict(
  workspace: Pick<Workspace, 'settings' | 'repository' | 'isHidden'> & { memory: Memory },
  { from, to, verification }: Pick<Change, 'from' | 'to'> & { verification: Verification },
  terms: Terms,
): Promise<Judged> {
  const { memory, settings } = workspace;
  const { duplicates, suggestions, unchecked } = await findDuplicates(memory, { from, to }, terms);
  const { violations, skippedGuards } = await violationsIn(workspace, { from, to }, terms);
  return {
    ...weigh({ ...verification, duplicates, violations }, terms, settings.rewards),
    suggestions,
    unchecked,
    skippedGuards,
  };
}

/** A run weighs the evidence again once its Reviewer has ruled on duplicates and violations. */
export function weigh(evidence: Evidence, { earlier = [] }: Terms, weights: RewardWeights) {
  const accepted = isGreen(evidence) && evidence.duplicates.length + evidence.violations.length === 0;
  return { evidence, accepted, reward: shapeReward(evidence, earlier, weights) };
}

/** What the duplicate gate finds, less the duplicates for which the terms do not hold the change to account. */
async function findDuplicates(memory: Memory, range: Range, terms: Terms): Promise<Findings> {
  const { gateBase, dismissed = [] } = terms;
  const change = forGate(range, terms);
  const findings = await memory.review(change);
  const dismissedPairs = new Set(dismissed.map(pairOf));
  const duplicates = findings.duplicates.filter((copy) => !dismissedPairs.has(pairOf(copy)));
  if (!gateBase || duplicates.length === 0) return { ...findings, duplicates };

  // Twins in different steps part when the first is changed, and are alike again after the second.
  const whole = await memory.review({ ...change, from: gateBase, mostSuggestions: 0 });
  // Which of two edited functions is called the copy depends on the range.
  const made = [...whole.duplicates, ...whole.allowed].flatMap((pair) => [pair, pair.original]);
  const madeIn = groupBy(made, ({ file }) => file);
  const isMade = (copy: Duplicate) => madeIn.get(copy.file)?.some((place) => overlap(place, copy));
  return { ...findings, duplicates: duplicates.filter(isMade) };
}

async function violationsIn(
  { repository: { git }, isHidden }: Pick<Workspace, 'repository' | 'isHidden'>,
  { from, to }: Range,
  { guards = [], gateBase, trusted = from }: Terms,
): Promise<GuardFindings> {
  const since = (start: string) => runGuards({ git, isHidden }, guards, { from: start, to, trusted });
  const found = await since(from);
  if (!gateBase || found.violations.length === 0) return found;
  const keyOf = ({ lessonId, file, line }: Violation) => [lessonId, file, line].join('\0');
  const whole = await since(gateBase);
  const made = new Set(whole.violations.map(keyOf));
  const isUnknown = ({ lessonId, file }: Violation) =>
    whole.skippedGuards.some((skipped) => skipped.lessonId === lessonId && skipped.file === file);
  return { ...found, violations: found.violations.filter((one) => made.has(keyOf(one)) || isUnknown(one)) };
}

export function forGate({ from, to }: Range, { trusted = from, mostSuggestions = 0 }: Partial<Terms>) {
  return { from, to, trusted, mostSuggestions };
}

/** Without lines, which a rebase moves. */
function pairOf({ file, symbol, original }: Duplicate): string {
  return [file, symbol, original.file, original.symbol].join('\0');
}

function overlap(a: Place, b: Place): boolean {
  return a.startLine <= b.endLine && b.startLine <= a.endLine;
}
