import type { Scrub } from '../../../config/secrets/scrub.ts';
import { CHECK_NAMES } from '../../../shapes/check.ts';
import type { PairSide, PreferencePair } from '../../../shapes/learning/dataset.ts';
import { isUnderWay } from '../../../shapes/run.ts';
import type { Exclusion } from '../../../store/tables/datasets/exclusions.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import { type Criterion, decidingCriterion, isDisowned, rangeOf } from '../examples/rank.ts';
import type { Code } from '../git/changes.ts';
import { pairIdOf } from './exclusions.ts';
import { keptRanges, type PatchPair, patchPairsOf } from './patch-pairs.ts';

/** A pair as people see it, and the stored exclusion that holds for it. */
export interface Described {
  pair: PreferencePair;
  /** What an exclusion records of it. */
  key: Pick<Exclusion, 'runId' | 'source' | 'chosen' | 'rejected'>;
  exclusion: Exclusion | undefined;
}

type Shown = Pick<PatchPair, 'source' | 'chosen' | 'rejected' | 'patches' | 'exclusion'> & { why: string };

const WHY: Record<Criterion, string> = {
  solved: 'Only the chosen side passes the hidden tests.',
  accepted: 'Only the chosen side was accepted.',
  good: 'Only the chosen side is labelled good.',
  verdict: 'A person accepted the chosen side.',
  landed: 'The chosen side landed.',
  keepRate: 'People kept more of the chosen side.',
  proven: 'Only the chosen side has tests of its own that fail without its code.',
  reward: 'The chosen side earned the higher reward.',
};

export function describePairs(run: RunRecord, code: Code, scrub: Scrub): Described[] {
  const pairs = isUnderWay(run.status) ? [] : patchPairsOf(run, code);
  const current = pairs.flatMap((found) =>
    typeof found === 'string' ? [] : [{ ...found, why: whyPreferred(run, found) }],
  );
  const lapsed = run.exclusions
    .filter((exclusion) => !current.some((shown) => shown.exclusion === exclusion))
    .flatMap((exclusion) => lapsedPair(run, code, exclusion));

  return [...current, ...lapsed].map(({ source, chosen, rejected, patches, why, exclusion }: Shown) => ({
    key: { runId: run.id, source, chosen: chosen?.number ?? null, rejected: rejected.number },
    exclusion,
    pair: {
      id: pairIdOf(run, chosen, rejected),
      runId: run.id,
      request: scrub(run.prompt),
      source,
      chosen: sideOf(chosen, patches[0]),
      rejected: sideOf(rejected, patches[1]),
      why,
      exclusion: exclusion ? { reason: exclusion.reason, createdAt: exclusion.createdAt } : null,
      createdAt: run.createdAt,
    },
  }));
}

function whyPreferred(run: RunRecord, { chosen, rejected }: PatchPair): string {
  if (!chosen) return 'People changed what was delivered, and this is what they kept.';
  if (isDisowned(run, rejected)) return 'The other side was reverted, or a person rejected it.';
  return WHY[decidingCriterion(run, chosen, rejected) ?? 'reward'];
}

/** An exclusion outlives its pair, since it still holds back the attempts. It stays in sight, to be taken back. */
function lapsedPair(run: RunRecord, code: Code, exclusion: Exclusion): Shown[] {
  const [chosen, rejected] = [exclusion.chosen, exclusion.rejected].map((wanted) =>
    run.attempts.find(({ number }) => number === wanted),
  );
  if (!rejected) return [];
  const patchOf = (range: Range | undefined) => {
    const change = range && code.changeOf(range);
    return typeof change === 'object' ? change.patch : '';
  };
  const [better, worse = rangeOf(rejected)] = chosen ? [rangeOf(chosen)] : keptRanges(run);
  const why = 'The run has changed since this was excluded, and these two make no pair at present.';
  return [{ source: exclusion.source, chosen, rejected, patches: [patchOf(better), patchOf(worse)], why, exclusion }];
}

function sideOf(attempt: JudgedAttempt | undefined, patch: string): PairSide {
  return {
    attempt: attempt?.number ?? null,
    candidate: attempt?.candidate ?? null,
    model: attempt?.call?.model ?? null,
    reward: attempt?.reward.total ?? null,
    accepted: attempt?.accepted ?? null,
    failedChecks: CHECK_NAMES.filter((name) => attempt?.checks[name] === 'failed'),
    duplicates: attempt?.duplicates.length ?? 0,
    patch,
  };
}
