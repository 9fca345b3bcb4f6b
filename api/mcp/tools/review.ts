import { z } from 'zod';
import { describeDuplicates } from '../../../agents/feedback.ts';
import { bullets, joinParagraphs, nameAndPlace, section } from '../../../agents/prompt.ts';
import { closedObject, validate } from '../../../config/validation.ts';
import { plural } from '../../../config/words.ts';
import { codeReader } from '../../../graph/requests/duplicate-code.ts';
import { reviewCheckout, reviewed } from '../../../graph/requests/review-checkout.ts';
import { changeOfRequest, ReviewRequest, withTests } from '../../../graph/requests/review-request.ts';
import { Findings } from '../../../store/shapes/code/findings.ts';
import { defineMcpTool, memoryOf, READS } from '../tool.ts';

const SHOWN = { originals: 10, suggestions: 10, candidates: 3, unchecked: 20 };
const { base, head, diff, tests } = ReviewRequest.shape;

export const reviewChange = defineMcpTool({
  name: 'review_change',
  title: 'Check a change for duplicates',
  description:
    'Check a change for functions that repeat existing code, and get the original with the import to use. With no arguments it checks the uncommitted work. Call it before you commit, and again after you mend what it finds.',
  annotations: READS,
  input: closedObject({
    base: base.describe('The branch that the change joins. Give it to check commits already made, too'),
    head: head.describe('Check this branch or commit, and not the files on disk'),
    diff: diff.describe('Check this patch on the base, and not the files on disk'),
    tests,
  }),
  output: z.object(Findings.shape),
  async run(args, call) {
    const project = withTests(await call.project(), args.tests);
    const memory = await memoryOf(project, call);
    const { change, findings } =
      args.head === undefined && args.diff === undefined
        ? await reviewCheckout(project, memory, args)
        : await reviewed(memory, await changeOfRequest(project, validate(ReviewRequest, args, 'Wrong arguments')));

    const shown = findings.duplicates.slice(0, SHOWN.originals);
    const read = await codeReader(project.repository.git, change, shown);
    const suggestions = findings.suggestions
      .slice(0, SHOWN.suggestions)
      .map((entry) => ({ ...entry, candidates: entry.candidates.slice(0, SHOWN.candidates) }));
    const data = { ...findings, suggestions };
    const originals = shown.map(({ original }) => read(original));
    return { text: describeFindings(data, originals), data };
  },
});

function describeFindings({ duplicates, suggestions, checked, unchecked }: Findings, originals: string[]): string {
  const count = duplicates.length > 0 ? plural(duplicates.length, 'duplicate') : 'No duplicates';
  const similar = suggestions.map(
    (entry) => `${nameAndPlace(entry)}: ${entry.candidates.map(nameAndPlace).join(', ')}`,
  );
  const skipped = unchecked.slice(0, SHOWN.unchecked).map(({ file, reason }) => `${file} (${reason})`);
  if (unchecked.length > skipped.length) skipped.push(`… and ${unchecked.length - skipped.length} more`);
  return joinParagraphs(
    `${count} among ${plural(checked, 'added or changed function')}.`,
    checked === 0 && 'If the change is committed already, give base: the branch that it is to join.',
    describeDuplicates(duplicates, originals),
    section('Existing code with similar words, in case it does the same job', bullets(similar)),
    section('Not checked', bullets(skipped)),
  );
}
