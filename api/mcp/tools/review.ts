import { z } from 'zod';
import { describeDuplicates, originalsToShow } from '../../../agents/duplicates.ts';
import { bullets, joinParagraphs, nameAndPlace, section } from '../../../agents/prompt.ts';
import { describeGuards, describeSkipped } from '../../../agents/violations.ts';
import * as review from '../../../app/code/review.ts';
import { abridge } from '../../../config/abridge.ts';
import { closedObject, validate } from '../../../config/validation.ts';
import { firstOf, plural } from '../../../config/words.ts';
import { ReviewFindings } from '../../../shapes/code/findings.ts';
import { defineMcpTool, READS } from '../tool.ts';

const SHOWN = { findings: 50, suggestions: 10, candidates: 3, unchecked: 20 };
const { base, head, diff, tests } = review.ReviewRequest.shape;

export const reviewChange = defineMcpTool({
  name: 'review_change',
  title: 'Check a change for duplicates and broken guards',
  scope: 'read',
  description:
    'Check a change for functions that repeat existing code, and get the original with the import to use. It also finds new lines that break a guard: something that the team has corrected before. With no arguments it checks the uncommitted work. Call it before you commit, and again after you mend what it finds.',
  annotations: READS,
  input: closedObject({
    base: base.describe('The branch that the change joins. Give it to check commits already made, too'),
    head: head.describe('Check this branch or commit, and not the files on disk'),
    diff: diff.describe('Check this patch on the base, and not the files on disk'),
    tests,
  }),
  output: z.object({
    ...ReviewFindings.shape,
    omitted: z
      .record(z.string(), z.number().int())
      .optional()
      .describe(`For each list that is cut at ${SHOWN.findings}, how many it lacks`),
  }),
  async run(args, call) {
    if (args.diff !== undefined) validate(review.ReviewRequest, args, 'Wrong arguments');
    const { findings, openCode } = await review.reviewChange.run(args, call);
    const { read } = await openCode();
    const suggestions = findings.suggestions
      .slice(0, SHOWN.suggestions)
      .map((entry) => ({ ...entry, candidates: entry.candidates.slice(0, SHOWN.candidates) }));
    const { duplicates, violations, allowed, unchecked, skippedGuards } = findings;
    const text = describeFindings({ ...findings, suggestions }, originalsToShow(duplicates).map(read));
    const { kept, omitted } = abridge({ duplicates, violations, allowed, unchecked, skippedGuards }, SHOWN.findings);
    return { text, data: { ...findings, ...kept, suggestions, ...(omitted && { omitted }) } };
  },
});

function describeFindings(findings: ReviewFindings, originals: string[]): string {
  const { duplicates, violations, suggestions, checked, unchecked } = findings;
  const count = duplicates.length > 0 ? plural(duplicates.length, 'duplicate') : 'No duplicates';
  const similar = suggestions.map(
    (entry) => `${nameAndPlace(entry)}: ${entry.candidates.map(nameAndPlace).join(', ')}`,
  );
  const skipped = firstOf(
    unchecked.map(({ file, reason }) => `${file} (${reason})`),
    SHOWN.unchecked,
  );
  return joinParagraphs(
    `${count} among ${plural(checked, 'added or changed function')}.`,
    violations.length > 0 && `${plural(violations.length, 'violation')} of guards.`,
    checked + violations.length === 0 &&
      'If the change is committed already, give base: the branch that it is to join.',
    describeDuplicates(duplicates, originals),
    section('Broken guards', ...describeGuards(violations)),
    section('Existing code with similar words, in case it does the same job', bullets(similar)),
    section('Not checked', bullets([...skipped, ...describeSkipped(findings.skippedGuards)])),
  );
}
