import { z } from 'zod';
import { requireModel } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import { openAgent } from '../loop/agent.ts';
import { argumentsOf } from '../loop/arguments.ts';
import { takeTurn } from '../loop/loop.ts';
import type { Session } from '../loop/session.ts';
import { defineTool } from '../loop/tool.ts';
import { fenced, renderPrompt } from '../prompt.ts';

const Report = z.object({ text: z.string().trim().min(1).max(2000) });

const MOST_STEPS = 3;

/** Has the Memory model tell a symptom as a user would. Undefined when it gives no usable answer; throws when it cannot be asked. */
export async function rewordSymptom(session: Session, symptom: string): Promise<string | undefined> {
  const record = defineTool({
    name: 'record_report',
    description: 'Record the bug report.',
    schema: Report,
    run: async () => ({ content: 'Recorded.', ends: true }),
  });
  const agent = await openAgent(session, {
    role: 'memory',
    model: requireModel(session.models.memory),
    name: 'reword',
    tools: [record],
    prompt: renderPrompt('synth-reword'),
  });
  await agent.tell('symptom', fenced(symptom));

  const end = await takeTurn(agent, { lastTool: record.definition.name, maxSteps: MOST_STEPS });
  if (end.kind === 'stopped') {
    throw new Problem('unavailable', 'The daily cap is spent. Raise limits.dailyCostUsd, or go on without --reword.');
  }
  return end.kind === 'stalled' ? undefined : session.scrub(argumentsOf(end.call, Report).text);
}
