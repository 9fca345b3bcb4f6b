import { isUntested } from '../../shapes/check.ts';
import { mergeOf } from '../footing.ts';
import { forGate } from '../judge/judge.ts';
import { isProven } from '../judge/proven.ts';
import { verifyChange } from '../judge/verify.ts';
import type { Update } from '../pipeline.ts';
import { latestAttempt } from '../record.ts';
import type { Rollout } from '../rollout.ts';
import { gateTerms } from './review.ts';

/** The judge's first stage: runs every check on the attempt's commit. What the Coder ran or claims plays no part. */
export async function verify(rollout: Rollout): Promise<Update> {
  const { spec, record, worktree, baselineScope } = rollout;
  const progress = await record.progress();
  const { number, commit, parent, reward, checks } = latestAttempt(progress);
  if (reward) return {};

  await rollout.checks.arrived();
  await worktree.restore(commit);
  // It resumes from the top, and had got further.
  if (Object.keys(checks).length > 0) return {};
  const { allowLostTests, allowCheckChanges } = await record.switches();
  const change = { from: parent, to: commit, label: `attempt ${number}`, merge: mergeOf(progress.footing) };
  const { baseline } = await rollout.groundwork.baselineFor(change);
  const terms = { acceptance: spec.acceptance, allowLostTests, allowCheckChanges, baselineScope };
  // The duplicate gate needs nothing from the checks, and is done by the time that they are.
  const reading = rollout.memory.reviewAhead(forGate(change, gateTerms(rollout)));
  const beside = await rollout.groundwork.besideChecks(change);
  const verifying = verifyChange(rollout, { ...change, baseline }, terms);
  const proving = isProven(rollout, { ...change, baseline }, { ...terms, verification: verifying, beside });
  // None may still be at work when another's error is thrown.
  await Promise.allSettled([verifying, proving, reading]);
  const [verification, proven] = await Promise.all([verifying, proving, reading]);
  if (isUntested(verification.checks)) {
    const text =
      verification.redAtBase.length > 0
        ? `The tests did not get past those that are red at the base, so attempt ${number} earns no test reward. Mend those, or have checks.test go on after a failure.`
        : `No test ran and passed on attempt ${number}, so it earns no test reward. Add tests, or mend checks.test in burnish.json.`;
    await rollout.log.event({ type: 'warning', text });
  }
  await record.saveVerification(number, { ...verification, proven });
  return {};
}
