import { copiesThat, describeGroups } from '../../../agents/duplicates.ts';
import { joinParagraphs, nameAndPlace } from '../../../agents/prompt.ts';
import { byGuard, describeSkipped, placeOf } from '../../../agents/violations.ts';
import type { ReviewedCode } from '../../../app/code/review.ts';
import { groupBy } from '../../../config/group-by.ts';
import { firstOf, plural } from '../../../config/words.ts';
import type { Group } from '../../../memory/duplicates/groups.ts';
import type { Place } from '../../../shapes/attempt.ts';
import type { ReviewFindings, Unchecked } from '../../../shapes/code/findings.ts';
import type { Violation } from '../../../shapes/learning/guard.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { paint } from '../terminal.ts';
import { indent } from '../words.ts';
import { sideBySide } from './side-by-side.ts';

const REASONS: Record<Unchecked['reason'], string> = {
  language: 'in other languages',
  test: 'tests, which --tests includes',
  vendored: 'vendored',
  generated: 'generated',
  minified: 'minified',
  binary: 'binary',
  'too-large': 'data over 1 MB',
  syntax: 'perhaps only in part, because of syntax that could not be parsed',
  hidden: 'hidden by .burnishignore',
};
const NAMED_FILES = 5;
const SHOWN = { duplicates: 20, suggestions: 10, candidates: 3, linesOfGuard: 20 };

/** The report of a review. */
export function formatFindings(findings: ReviewFindings, { read, lineAt }: ReviewedCode): string {
  const { duplicates, allowed, suggestions, checked, unchecked, violations, skippedGuards } = findings;
  const similar = suggestions
    .slice(0, SHOWN.suggestions)
    .map(
      (entry) =>
        `${nameAndPlace(entry)}\n${indent(entry.candidates.slice(0, SHOWN.candidates).map(nameAndPlace).join('\n'))}`,
    );
  if (suggestions.length > similar.length) similar.push(`… and ${suggestions.length - similar.length} more, in --json`);
  const count =
    duplicates.length > 0 ? paint('red', plural(duplicates.length, 'duplicate')) : paint('green', 'No duplicates');

  return joinParagraphs(
    ...describeGroups(duplicates, SHOWN.duplicates, (group) => formatSideBySide(group, read)),
    ...formatViolations(violations, lineAt),
    headed(
      'Allowed',
      firstOf(
        allowed.map((entry) => `${formatGroup([entry])}: ${entry.reason}`),
        SHOWN.duplicates,
      ),
    ),
    headed('Existing code with similar words, in case it does the same job', similar),
    headed('Not checked', [...formatUnchecked(unchecked), ...describeSkipped(skippedGuards)]),
    `${count} among ${plural(checked, 'added or changed function')}.` +
      (duplicates.length > 0 ? '\nTo keep one, put a comment above it: burnish-allow-duplicate: YOUR REASON' : ''),
    violations.length > 0 &&
      `${paint('red', plural(violations.length, 'violation'))} of ${plural(byGuard(violations).length, 'guard')}.\nTo keep a line, put a comment above it: ast-grep-ignore`,
  );
}

function formatViolations(violations: Violation[], lineAt: ReviewedCode['lineAt']): string[] {
  return byGuard(violations).map((group) => {
    const [{ lessonId, text }] = group;
    const lines = group.map((violation) => `${placeOf(violation)}  ${paint('dim', oneLine(lineAt(violation), 120))}`);
    return headed(`Guard ${lessonId}: ${text}`, firstOf(lines, SHOWN.linesOfGuard));
  });
}

export function formatGroup(group: Group): string {
  const [{ original, similarity }] = group;
  return `${copiesThat(group)} ${nameAndPlace(original)}, cosine ${similarity.toFixed(2)}`;
}

/** One line for each reason. */
export function formatUnchecked(unchecked: Unchecked[]): string[] {
  return [...groupBy(unchecked, ({ reason }) => REASONS[reason])].map(([reason, entries]) => {
    const names = entries.slice(0, NAMED_FILES).map(({ file }) => file);
    const more = entries.length > NAMED_FILES ? `, and ${entries.length - NAMED_FILES} more` : '';
    return `${reason}: ${names.join(', ')}${more}`;
  });
}

export function headed(heading: string, lines: string[]): string {
  return lines.length > 0 ? `${paint('bold', heading)}\n${indent(lines.join('\n'))}` : '';
}

function formatSideBySide(group: Group, read: (place: Place) => string): string {
  const [duplicate] = group;
  const listing = (place: Place) => ({ title: place.file, startLine: place.startLine, text: read(place) });
  const columns = sideBySide(listing(duplicate), listing(duplicate.original), (process.stdout.columns || 140) - 2);
  return `${paint('bold', formatGroup(group))}\n\n${indent(columns)}\n\n  Reuse it: ${paint('cyan', duplicate.reuse ?? '')}`;
}
