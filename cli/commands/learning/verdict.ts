import { giveVerdict, VerdictReason } from '../../../app/learning/rewards.ts';
import { Problem } from '../../../config/problem.ts';
import { validate } from '../../../config/validation.ts';
import { type CommonOptions, toRunId } from '../../command.ts';
import { command } from '../../context.ts';
import { formatWithGuard } from '../../output/lesson.ts';
import { formatOutcome } from '../../output/outcome.ts';
import { indent } from '../../output/words.ts';

export const verdict = command(giveVerdict, {
  input(options: CommonOptions & { reason?: string }, argument) {
    const [, id, word, rest] = argument.trim().match(/^(\S+)\s+(accept|reject)(?:ed)?(?:\s+(.+))?$/is) ?? [];
    if (!id || !word) throw new Problem('invalid', 'A verdict is accept or reject: burnish verdict ID accept');
    if (rest && options.reason !== undefined)
      throw new Problem('invalid', 'Put the whole reason in quotes: burnish verdict ID reject --reason "WHY"');
    const reason = validate(VerdictReason.optional(), options.reason ?? rest, 'The reason');
    return { id: toRunId(id), accepted: word.toLowerCase() === 'accept', reason };
  },
  text({ id, outcome, learned, learningFault }) {
    const notes = learned.map((lesson) => `Learned\n${indent(formatWithGuard(lesson))}`);
    if (learningFault) notes.push(`The reason is stored, and \`burnish nightly\` will learn from it. ${learningFault}`);
    else if (outcome.verdictReason && learned.length === 0)
      notes.push('Nothing in the reason became a lesson. To write one yourself: burnish lessons add TEXT');
    else if (outcome.verdict === false && !outcome.verdictReason)
      notes.push(`Say why, and Burnish learns from it: burnish verdict ${id} reject --reason "WHY"`);
    return [formatOutcome(outcome), ...notes].join('\n\n');
  },
  interruptible: true,
});
