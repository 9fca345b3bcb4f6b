import { nameCopies } from '../../../agents/duplicates.ts';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import { dollars, plural } from '../../../config/words.ts';
import { type Group, groupDuplicates } from '../../../memory/duplicates/groups.ts';
import type { Attempt, Place } from '../../../shapes/attempt.ts';
import { CHECK_NAMES, isUntested } from '../../../shapes/check.ts';
import type { Violation } from '../../../shapes/learning/guard.ts';
import type { Run } from '../../../shapes/run.ts';
import { block, document, markerOf, span } from './markdown.ts';

const MOST_LISTED = 20;

export interface Circumstances {
  scrub: Scrub;
  issue?: number;
  /** The run's earlier pull request, which could not be updated. */
  follows?: number;
}

/** The body of a run's pull request. */
export function describeRun(run: Run, { scrub, issue, follows }: Circumstances): string {
  const attempts = run.attempts.filter(({ candidate, reward }) => candidate === run.candidate && reward);
  const accepted = attempts.filter((attempt) => attempt.accepted);
  const last = accepted.at(-1);
  const { costUsd, costEstimated, inputTokens, outputTokens } = run.usage;
  const cost =
    costUsd === null
      ? plural(inputTokens + outputTokens, 'token')
      : `${costEstimated ? 'about ' : ''}${dollars(costUsd)}`;
  return document([
    markerOf(run.id),
    issue !== undefined && `Closes #${issue}.`,
    follows !== undefined && `Follows #${follows}, which is closed or has other commits.`,
    '### Request',
    block(scrub(run.prompt), 6000),
    '### Change',
    block(scrub(accepted.map(({ summary }) => summary).join('\n\n')), 6000),
    '### Checks',
    last && checks(last, scrub),
    '### Reuse',
    last && reuse(attempts, last, scrub),
    ...guards(
      attempts.filter(({ number }) => number <= (last?.number ?? 0)),
      scrub,
    ),
    '### Reward',
    rewards(attempts.slice(-MOST_LISTED)),
    `Made by Burnish for ${cost}. \`burnish show ${run.id}\` has the rest.`,
  ]);
}

function checks({ checks: results, redAtBase, flaky, frozenChanges, lostTests }: Attempt, scrub: Scrub): string {
  const caveats = [
    isUntested(results) && 'No test ran, or they stopped at a red one',
    redAtBase.length > 0 && `Failing here and at the base: ${plural(redAtBase.length, 'test')}`,
    flaky.length > 0 && `Passed only when run again: ${plural(flaky.length, 'test')}`,
    lostTests.length > 0 && `Removed or skipped: ${plural(lostTests.length, 'test')}`,
    ...frozenChanges.map((file) => `Changes the checks' configuration: ${span(scrub(file))}`),
  ];
  const grid = table([[...CHECK_NAMES], CHECK_NAMES.map((name) => results[name] ?? 'absent')]);
  return `${grid}\n\n${list(caveats.filter((caveat) => caveat !== false))}`.trim();
}

function reuse(attempts: Attempt[], last: Attempt, scrub: Scrub): string {
  const named = ({ symbol, file, startLine }: Place) =>
    `${span(scrub(symbol))} (${span(scrub(`${file}:${startLine}`))})`;
  const pair = (group: Group) => {
    const [{ original, similarity }] = group;
    return `${nameCopies(group, named)}, like ${named(original)} at ${similarity.toFixed(2)}`;
  };
  const judged = attempts.filter(({ number }) => number <= last.number);
  const findings = judged.flatMap(({ number, accepted, duplicates, review }) => {
    const dismissed = (accepted && review ? review.dismissed : []).map(({ duplicate, reason }) => ({
      ...duplicate,
      reason,
    }));
    return [
      ...groupDuplicates(duplicates).map((group) => `Sent back in attempt ${number}: ${pair(group)}`),
      ...groupDuplicates(dismissed).map(
        (group) => `Allowed by the Reviewer: ${pair(group)}: ${span(scrub(group[0].reason))}`,
      ),
    ];
  });
  const unmerged = last.unmerged.map((copy) => `Also in run ${copy.runId}, not yet merged: ${pair([copy])}`);
  return `No duplicate stands.\n\n${list([...unmerged, ...findings])}`.trim();
}

/** Nothing, unless a guard has fired. */
function guards(attempts: Attempt[], scrub: Scrub): string[] {
  const named = ({ text, file, line }: Violation) => `${span(scrub(text))} (${span(scrub(`${file}:${line}`))})`;
  const findings = attempts.flatMap(({ number, accepted, violations, review }) => [
    ...violations.map((violation) => `Sent back in attempt ${number}: ${named(violation)}`),
    ...((accepted && review?.dismissedViolations) || []).map(
      ({ violation, reason }) => `Allowed by the Reviewer: ${named(violation)}: ${span(scrub(reason))}`,
    ),
  ]);
  return findings.length > 0 ? ['### Guards', list(findings)] : [];
}

function rewards(attempts: Attempt[]): string {
  const rows = attempts.flatMap(({ number, accepted, reward }) => {
    if (!reward) return [];
    const { total, testsFirstTry, noDuplication, lintClean, penalty } = reward;
    const parts = [testsFirstTry, noDuplication, lintClean, penalty].map(String);
    return [[`${number}, ${accepted ? 'accepted' : 'rejected'}`, `**${total}**`, ...parts]];
  });
  return table([['Attempt', 'Reward', 'Tests first try', 'No duplication', 'Lint clean', 'Penalty'], ...rows]);
}

function table([head = [], ...rows]: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function list(items: string[]): string {
  const rest = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED), ...rest].map((item) => `- ${item}`).join('\n');
}
