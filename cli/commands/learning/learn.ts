import { learnFromReviews } from '../../../app/learning/learn.ts';
import { dollars, firstOf, plural } from '../../../config/words.ts';
import type { Lesson } from '../../../shapes/learning/lesson.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import type { CommonOptions } from '../../command.ts';
import { command } from '../../context.ts';
import { ABOUT_PROPOSED, formatLesson } from '../../output/lesson.ts';
import { paint } from '../../output/terminal.ts';
import { indent } from '../../output/words.ts';

const LISTED_COMMENTS = 3;

export const learn = command(learnFromReviews, {
  input: ({ limit }: CommonOptions & { limit: number }) => ({ limit }),
  text({ comments: { seen, fresh, byWriters }, proposed, usage: { tokens, costUsd }, warnings }) {
    const found = fresh > 0 ? `${fresh} new, ${byWriters} of those by people with write access` : 'none new';
    const cost = tokens > 0 ? ` It took ${costUsd === null ? plural(tokens, 'token') : dollars(costUsd)}.` : '';
    return [
      `Looked at ${plural(seen, 'review comment')}: ${found}.${cost}`,
      ...proposed.map(formatProposal),
      proposed.length > 0 ? ABOUT_PROPOSED : 'No lesson is proposed.',
      ...warnings.map((warning) => paint('yellow', warning)),
    ].join('\n\n');
  },
  isNo: ({ warnings }) => warnings.length > 0,
  interruptible: true,
});

function formatProposal(lesson: Lesson): string {
  const sources = lesson.citations.map(({ author, words = '', url }) => `${author}: "${oneLine(words, 60)}" ${url}`);
  return `${formatLesson(lesson)}\n${paint('dim', indent(firstOf(sources, LISTED_COMMENTS).join('\n'), 4))}`;
}
