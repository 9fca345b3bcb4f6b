import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { openAgent } from '../loop/agent.ts';
import { seekAnswer } from '../loop/loop.ts';
import type { Session } from '../loop/session.ts';
import { argumentsAndResult, defineTool, type Tool } from '../loop/tool.ts';
import type { ProfiledModel } from '../profiles/profiles.ts';
import { renderPrompt } from '../prompt.ts';
import { readOnlyTools, type Workbench } from './read-only.ts';

const MOST_STEPS = 15;

/** Its conversation is named after the call, so a call replayed after a crash goes on where it stopped. */
export function subagent(session: Session, options: Workbench & { model: ProfiledModel }): Tool {
  return defineTool({
    name: 'subagent',
    description:
      'Have a read-only helper answer a question that takes much searching. Read files that you can name yourself.',
    schema: z.object({ task: z.string().trim().min(1).describe('The question. The helper is told nothing else') }),
    // It words each failure anew, and each costs many steps.
    newsIn: (exchange) => (exchange.result.errorClass ? '' : argumentsAndResult(exchange)),
    async run({ task }, callId) {
      if (session.isAlone) return 'No helper is there. Search and read for yourself.';
      const agent = await openAgent(session, {
        role: 'subagent',
        name: `subagent/${callId}`,
        prompt: renderPrompt('subagent', { steps: MOST_STEPS }),
        tools: readOnlyTools(options),
        model: options.model,
      });
      await agent.tell('task', task);

      const end = await seekAnswer(agent, MOST_STEPS);
      if (end.kind === 'answered') return end.text;
      if (end.kind === 'stopped')
        throw new Problem('unavailable', 'The budget was spent before the subagent had an answer.');
      throw new Problem(
        'unavailable',
        `The subagent ${end.how} Narrow the task, or look yourself. It tried:\n${end.tried}`,
      );
    },
  });
}
