import { joinParagraphs, nameAndPlace } from '../../../agents/prompt.ts';
import { groupBy } from '../../../config/group-by.ts';
import { plural } from '../../../config/words.ts';
import type { Duplicate, Place } from '../../../store/shapes/attempt.ts';
import type { Findings, Unchecked } from '../../../store/shapes/code/findings.ts';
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
const SHOWN = { suggestions: 10, candidates: 3 };

/** The report of a review. `read` gives the code at a place. */
export function formatFindings(findings: Findings, read: (place: Place) => string): string {
  const { duplicates, allowed, suggestions, checked, unchecked } = findings;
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
    ...duplicates.map((duplicate) => formatPair(duplicate, read)),
    headed(
      'Allowed',
      allowed.map((entry) => `${formatDuplicate(entry)}: ${entry.reason}`),
    ),
    headed('Existing code with similar words, in case it does the same job', similar),
    headed('Not checked', formatUnchecked(unchecked)),
    `${count} among ${plural(checked, 'added or changed function')}.` +
      (duplicates.length > 0 ? '\nTo keep one, put a comment above it: burnish-allow-duplicate: YOUR REASON' : ''),
  );
}

export function formatDuplicate(duplicate: Duplicate): string {
  return `${nameAndPlace(duplicate)} repeats ${nameAndPlace(duplicate.original)}, cosine ${duplicate.similarity.toFixed(2)}`;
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

function formatPair(duplicate: Duplicate, read: (place: Place) => string): string {
  const listing = (place: Place) => ({ title: place.file, startLine: place.startLine, text: read(place) });
  const columns = sideBySide(listing(duplicate), listing(duplicate.original), (process.stdout.columns || 140) - 2);
  return `${paint('bold', formatDuplicate(duplicate))}\n\n${indent(columns)}\n\n  Reuse it: ${paint('cyan', duplicate.reuse ?? '')}`;
}
