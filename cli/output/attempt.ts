import { describeGroups } from '../../agents/duplicates.ts';
import { describeCaveats, describeEvasion, describeFailure } from '../../agents/feedback.ts';
import { nameAndPlace } from '../../agents/prompt.ts';
import { placeOf } from '../../agents/violations.ts';
import { firstOf } from '../../config/words.ts';
import type { Attempt, Reward } from '../../shapes/attempt.ts';
import type { CheckResult } from '../../shapes/check.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { formatGroup } from './code/findings.ts';
import { paint } from './terminal.ts';
import { indent } from './words.ts';

const COMPONENTS = {
  testsFirstTry: 'tests first try',
  noDuplication: 'no duplication',
  lintClean: 'lint clean',
  penalty: 'penalty',
} as const;
const SHOWN_FAILURES = 3;
const SHOWN_FINDINGS = 20;

/** The verdict and the reward, over what stood against the attempt. */
export function formatAttempt(attempt: Attempt): string {
  const { number, candidate, accepted, reward, unmerged, review } = attempt;
  const name = candidate > 1 ? `Attempt ${number}, by candidate ${candidate},` : `Attempt ${number}`;
  if (!reward) return `${name} has no verdict`;
  const verdict = accepted ? paint('green', 'accepted') : paint('red', 'rejected');
  const findings = [
    ...formatProven(attempt),
    ...formatFaults(attempt),
    ...firstOf(unmerged.map(formatUnmerged), SHOWN_FINDINGS),
    ...firstOf(
      (review?.dismissed ?? []).map(
        ({ duplicate, reason }) => `dismissed: ${nameAndPlace(duplicate)}: ${oneLine(reason, 300)}`,
      ),
      SHOWN_FINDINGS,
    ),
    ...firstOf(
      (review?.dismissedViolations ?? []).map(
        ({ violation, reason }) =>
          `dismissed: guard ${violation.lessonId} at ${placeOf(violation)}: ${oneLine(reason, 300)}`,
      ),
      SHOWN_FINDINGS,
    ),
    ...(review?.comments ?? []).map(
      ({ file, line, text }) => `reviewer: ${file}${line ? `:${line}` : ''}: ${oneLine(text, 300)}`,
    ),
  ];
  return [`${name} ${verdict}, reward ${formatReward(reward)}`, ...findings.map((line) => indent(line))].join('\n');
}

export function formatProven({ proven }: Pick<Attempt, 'proven'>): string[] {
  if (proven) return ['proven: its tests fail without its code'];
  return proven === false ? [paint('dim', 'not proven: no test of its own fails without its code')] : [];
}

function formatUnmerged(pair: Attempt['unmerged'][number]): string {
  const text = `warning: ${nameAndPlace(pair)} is also added by run ${pair.runId}, not yet merged, as ${nameAndPlace(pair.original)}`;
  return paint('yellow', text);
}

type Checked = Pick<
  Attempt,
  | 'failedChecks'
  | 'lostTests'
  | 'evasions'
  | 'duplicates'
  | 'violations'
  | 'checks'
  | 'flaky'
  | 'redAtBase'
  | 'frozenChanges'
>;

export function formatFaults(checked: Checked): string[] {
  const { failedChecks, lostTests, evasions, duplicates, violations } = checked;
  return [
    ...failedChecks.flatMap(formatFailedCheck),
    ...firstOf(
      lostTests.map(({ file, test, how }) => `lost test: "${test}"${file && ` in ${file}`} was ${how}`),
      SHOWN_FINDINGS,
    ),
    ...evasions.map((evasion) => `${evasion.kind}: ${describeEvasion(evasion)}`),
    ...describeCaveats(checked).map((caveat) => paint('yellow', oneLine(caveat, 160))),
    ...describeGroups(duplicates, SHOWN_FINDINGS, (group) => `duplicate: ${formatGroup(group)}`),
    ...firstOf(
      violations.map((one) => `guard ${one.lessonId}: ${placeOf(one)}: ${oneLine(one.text, 160)}`),
      SHOWN_FINDINGS,
    ),
  ];
}

export function formatReward(reward: Reward): string {
  const parts = (Object.keys(COMPONENTS) as (keyof typeof COMPONENTS)[])
    .filter((component) => reward[component] !== 0)
    .map((component) => `${COMPONENTS[component]} ${reward[component] > 0 ? '+' : ''}${reward[component]}`);
  return `${paint('bold', String(reward.total))}${parts.length > 0 ? paint('dim', ` (${parts.join(', ')})`) : ''}`;
}

function formatFailedCheck({ name, timedOut, failures, output }: CheckResult): string[] {
  if (timedOut) return [`${name}: timed out`];
  if (failures.length === 0) return [`${name}: ${oneLine(output.split('\n').at(-1) || 'failed', 160)}`];
  const shown = failures
    .slice(0, SHOWN_FAILURES)
    .map((failure) => `${name}: ${oneLine(describeFailure(failure), 160)}`);
  return failures.length > SHOWN_FAILURES ? [...shown, `${name}: and ${failures.length - SHOWN_FAILURES} more`] : shown;
}
