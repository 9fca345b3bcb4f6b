import { firstOf } from '../config/words.ts';
import type { Attempt } from '../shapes/attempt.ts';
import {
  type CheckResult,
  type Evasion,
  type Failure,
  isUntested,
  type LostTest,
  RUNNER_CHECKS,
  STATIC_CHECKS,
} from '../shapes/check.ts';
import type { Verification } from '../store/tables/attempts.ts';
import { clip } from '../workspace/shell/clip.ts';
import { describeDuplicates } from './duplicates.ts';
import { bullets, fenced, joinParagraphs, section } from './prompt.ts';
import { describeViolations } from './violations.ts';

const SHOWN_FAILURES = 10;
const SHOWN_FINDINGS = 50;
export const SNAPSHOTS =
  "Checks run with CI=true, and keep no file that they write. If a snapshot is new, or is meant to change, run its test in the shell with the runner's update option (-u for Vitest and Jest, --update-snapshots for Bun, --snapshot-update for syrupy), and read what that wrote.";

function howToAllow(field: string, flag: string, isOutside: boolean): string {
  const reply = `Words alone cannot allow it, so ask them to reply with ${field} (${flag} on the command line).`;
  return isOutside
    ? `keep it and end with a "Question:" for the user. ${reply}`
    : `keep it and call ask_user. ${reply} Then call finish again.`;
}

/** All that stands against an attempt, for a model. `originals` is as for `describeDuplicates`. */
export function describeFaults(attempt: Attempt, originals: string[] = [], { isOutside = false } = {}): string {
  const allowLostTests = howToAllow('allowLostTests', '--allow-lost-tests', isOutside);
  const allowCheckChanges = howToAllow('allowCheckChanges', '--allow-check-changes', isOutside);
  const { failedChecks, lostTests, evasions, redAtBase, frozenChanges, duplicates, violations, review } = attempt;
  const isRed = failedChecks.length + lostTests.length > 0;
  const comments = (review?.comments ?? []).map(
    ({ file, line, text }) => `${line ? `${file}:${line}` : file}: ${text}`,
  );

  return joinParagraphs(
    section('Failed checks', ...failedChecks.map(describeFailedCheck)),
    isRed && section('Failing before your change too', bullets(redAtBase.slice(0, SHOWN_FAILURES).map(nameOfTest))),
    isRed &&
      section(
        'Frozen configuration',
        frozenChanges.length > 0 &&
          `Your change to the checks' configuration in these files was not used at first: the checks must pass without it, and then with it. If the request needs it, ${allowCheckChanges}`,
        bullets(firstOf(frozenChanges, SHOWN_FINDINGS)),
      ),
    section(
      'Lost tests',
      lostTests.length > 0 &&
        `These tests must run and check what they did. Bring them back and make them pass. A test that you rewrite must keep its title or its inputs. If the request calls for this loss, ${allowLostTests}`,
      bullets(firstOf(lostTests.map(describeLostTest), SHOWN_FINDINGS)),
    ),
    section(
      'Checks switched off',
      evasions.length > 0 &&
        `Take these out and fix the cause. A suppression must name its rule and cover only the lines that need it. If one must stay, ${allowCheckChanges}`,
      bullets(evasions.map(describeEvasion)),
    ),
    describeDuplicates(duplicates, originals),
    describeViolations(violations),
    section("The Reviewer's comments", bullets(comments)),
  );
}

/** What the checks let through, and the Reviewer should weigh. */
export function describeCaveats({ checks, flaky, redAtBase, frozenChanges }: Verification): string[] {
  const untested = `${redAtBase.length > 0 ? 'the tests did not get past the red ones' : 'no test ran'}, so nothing shows that the change works`;
  return [
    ...(isUntested(checks) ? [untested] : []),
    ...flaky.slice(0, SHOWN_FAILURES).map((failure) => `flaky: ${nameOfTest(failure)}`),
    ...redAtBase.slice(0, SHOWN_FAILURES).map((failure) => `red at the base too: ${nameOfTest(failure)}`),
    ...firstOf(frozenChanges, SHOWN_FINDINGS).map((file) => `changes the checks' configuration: ${file}`),
  ];
}

export function describeSuppressions(suppressions: Evasion[]): string {
  const shown = firstOf(suppressions.map(describeEvasion), SHOWN_FAILURES);
  return section('Suppressions that the change adds', bullets(shown));
}

function describeLostTest({ file, test, how }: LostTest): string {
  return `${file && `${file}: `}"${test}" was ${how}`;
}

export function describeEvasion({ file, line, text }: Evasion): string {
  return describeFailure({ file, line, message: text });
}

export function nameOfTest({ file, test, message }: Failure): string {
  return [file, test && `"${test}"`].filter(Boolean).join(' ') || message;
}

export function describeFailedCheck({
  name,
  command,
  exitCode,
  timedOut,
  failures,
  output,
  failedAtBase,
}: CheckResult): string {
  const ending = exitCode === 0 ? 'had failing tests, whatever its exit status' : `failed with exit status ${exitCode}`;
  const how = timedOut ? 'timed out' : ending;
  const wasRed = STATIC_CHECKS.includes(name)
    ? 'Only what is new since the base counts.'
    : 'It failed before your change too, and the failures listed here still have to pass.';
  const more = failures.length - SHOWN_FAILURES;
  const said = failures.length > 0 ? failures.map(({ message }) => message) : [output];

  return [
    `The ${name} check, \`${command}\`, ${how}.${failedAtBase ? ` ${wasRed}` : ''}`,
    failures.length > 0
      ? bullets(failures.slice(0, SHOWN_FAILURES).map(describeFailure))
      : fenced(clip(output, 3000) || '(no output)'),
    ...(more > 0 ? [`… and ${more} more.`] : []),
    ...(RUNNER_CHECKS.includes(name) && said.some((text) => /\bsnapshots?\b/i.test(text)) ? [SNAPSHOTS] : []),
  ].join('\n');
}

export function describeFailure({ test, file, line, rule, message }: Failure): string {
  const place = file && (line ? `${file}:${line}` : file);
  const subject = [place, test && `"${test}"`, rule].filter(Boolean).join(' ');
  return subject ? `${subject}: ${message}` : message;
}
