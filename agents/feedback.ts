import type { Attempt } from '../store/shapes/attempt.ts';
import { type CheckResult, type Failure, STATIC_CHECKS } from '../store/shapes/check.ts';
import { clip } from '../workspace/shell/clip.ts';
import { bullets, fenced, joinParagraphs, nameAndPlace, section } from './prompt.ts';

const SHOWN_FAILURES = 10;

/** All that stands against an attempt, for a model. `originals` holds the text of each duplicate's original. */
export function describeFaults(attempt: Attempt, originals: string[] = []): string {
  const { failedChecks, lostTests, duplicates, review } = attempt;
  const comments = (review?.comments ?? []).map(
    ({ file, line, text }) => `${line ? `${file}:${line}` : file}: ${text}`,
  );

  return joinParagraphs(
    section('Failed checks', ...failedChecks.map(describeFailedCheck)),
    section(
      'Lost tests',
      lostTests.length > 0 &&
        'These tests ran before your change. Bring them back and make them pass. If they really must go, ask_user.',
      bullets(lostTests.map(({ file, test, how }) => `${file}: "${test}" was ${how}`)),
    ),
    section(
      'Duplicates',
      ...duplicates.map((duplicate, i) =>
        joinParagraphs(
          `${nameAndPlace(duplicate)} repeats ${nameAndPlace(duplicate.original)}. Delete your copy and use the original; export or extend it if need be.`,
          duplicate.reuse && `To reuse it: ${duplicate.reuse}`,
          originals[i] && fenced(originals[i]),
        ),
      ),
    ),
    section("The Reviewer's comments", bullets(comments)),
  );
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
  const how = timedOut ? 'timed out' : `failed with exit status ${exitCode}`;
  const wasRed = STATIC_CHECKS.includes(name)
    ? 'Only what is new since the base counts.'
    : 'It failed before your change too, and still has to pass.';
  const more = failures.length - SHOWN_FAILURES;

  return [
    `The ${name} check, \`${command}\`, ${how}.${failedAtBase ? ` ${wasRed}` : ''}`,
    failures.length > 0
      ? bullets(failures.slice(0, SHOWN_FAILURES).map(describeFailure))
      : fenced(clip(output, 3000) || '(no output)'),
    ...(more > 0 ? [`… and ${more} more.`] : []),
  ].join('\n');
}

export function describeFailure({ test, file, line, rule, message }: Failure): string {
  const place = file && (line ? `${file}:${line}` : file);
  const subject = [place, test && `"${test}"`, rule].filter(Boolean).join(' ');
  return subject ? `${subject}: ${message}` : message;
}
