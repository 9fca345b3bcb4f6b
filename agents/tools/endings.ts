// The tools that end the Coder's turn.
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import type { Message } from '../../shapes/message.ts';
import { describeLogging, type Logging } from '../debug/logging.ts';
import { exchangesIn, toSteps } from '../loop/history.ts';
import type { Session } from '../loop/session.ts';
import { defineTool, type Tool } from '../loop/tool.ts';

export interface Submitted {
  outcome: 'submitted' | 'answered' | 'empty' | 'unchanged';
  /** What was removed first. */
  logging: Logging[];
  /** What else was done to the files first. */
  note?: string;
}

export interface Finishing {
  /** The Coder holds that nothing needs to change, and its summary says why. */
  noChange?: boolean;
  /** The summary is not the Coder's own. */
  isUnexplained?: boolean;
}

/** Makes an attempt of the worktree, or says why it is none. */
export type Submit = (summary: string, finishing: Finishing) => Promise<Submitted>;

export const Question = z.object({ question: z.string().trim().min(1) });

export function askUser({ isUnattended }: Session, hasNews: () => Promise<boolean>): Tool {
  return defineTool({
    name: 'ask_user',
    description: 'Pause and ask the user, only when you cannot go on without their answer.',
    schema: Question,
    async run() {
      if (isUnattended) return 'Nobody is there to answer. Decide by your best reading of the request, and go on.';
      if (!(await hasNews())) return { content: 'Asked. The answer is in the next message.', ends: true };
      return 'Not asked yet: the user sent the next message before your question. Ask again if it leaves the question open.';
    },
  });
}

/** The conversation is the only record of it, so a crash neither repeats the notice nor loses it. */
export function hasHadNotice(messages: readonly Message[]): boolean {
  const exchanges = toSteps(messages).flatMap(exchangesIn);
  return exchanges.some(({ call, result }) => call.name === 'finish' && !result.ends && !result.errorClass);
}

/** A `notice` is given in place of submitting. It is the one result that neither ends the turn nor is an error. */
export function finish(submit: Submit, notice: () => Promise<string | undefined>): Tool {
  return defineTool({
    name: 'finish',
    description:
      'Submit your change for checks and review. summary is the commit message of the whole change. If nothing needs to change, set noChange: summary is then your answer to the user.',
    schema: z.object({ summary: z.string().trim().min(1), noChange: z.boolean().optional() }),
    async run({ summary, noChange }) {
      const told = noChange ? undefined : await notice();
      if (told) return told;
      const { outcome, logging, note } = await submit(summary, { noChange });
      const unlogged = logging.length > 0 ? `Removed the debug logging from ${describeLogging(logging)}. ` : '';
      const removed = note ? `${note} ${unlogged}` : unlogged;
      if (outcome === 'submitted') return { content: `${removed}Submitted.`, ends: true };
      if (outcome === 'answered') return { content: 'Answered, with no change.', ends: true };
      const fault =
        outcome === 'empty'
          ? 'Nothing has changed, so the diff is empty'
          : 'The files are unchanged from an attempt that was rejected';
      throw new Problem(
        'invalid',
        `${removed}${fault}. Edit them first, or if no change is needed, finish with noChange and say why.`,
      );
    },
  });
}
