import { Problem } from '../../config/problem.ts';
import { charactersIn } from '../../models/model.ts';
import type { ToolCall } from '../../store/shapes/message.ts';
import { clip } from '../../workspace/shell/clip.ts';
import { currentStep } from './history.ts';
import type { Agent } from './session.ts';
import { failureResult, type ToolResult } from './tool.ts';

const LONGEST_RESULT = 30_000;

/** Gives every open call its result, in order. When `resuming`, the first of them may have been under way. */
export async function answerOpenCalls(agent: Agent, { resuming }: { resuming: boolean }): Promise<void> {
  const step = currentStep(agent.conversation.messages);
  if (!step) return;

  let hasEnded = step.results.some((result) => result.ends);
  for (const [i, call] of step.reply.toolCalls.slice(step.results.length).entries()) {
    const result = await traced(agent, call, async () => {
      const tool = agent.tools.find(({ definition }) => definition.name === call.name);
      if (step.reply.cutOff) {
        throw new Problem(
          'invalid',
          'Your reply was cut off at the output limit, so nothing in it ran. Make smaller edits.',
        );
      }
      if (hasEnded) throw new Problem('invalid', 'This did not run, because an earlier call had ended your turn.');
      if (!tool) {
        const names = agent.tools.map(({ definition }) => definition.name).join(', ');
        throw new Problem('invalid', `There is no tool called "${call.name}". The tools are: ${names}.`);
      }
      if (resuming && i === 0 && !tool.replayable) {
        throw new Problem(
          'unavailable',
          'This was interrupted, and may have run in part. Check its effects before you repeat it.',
        );
      }
      return tool.call(call);
    });
    await agent.conversation.append({ role: 'tool', callId: call.id, ...result });
    hasEnded ||= result.ends === true;
  }
}

async function traced(
  { session, role, model }: Agent,
  call: ToolCall,
  run: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { log, scrub, signal } = session;
  signal.throwIfAborted();
  const endSpan = log.startSpan({ kind: 'tool', name: call.name, agent: role });
  const detail = { callId: call.id, arguments: clip(scrub(call.arguments), 500) };

  const result = await run().catch(async (error: unknown) => {
    if (!signal.aborted) return failureResult(error);
    await endSpan({ errorClass: 'UserAborted', detail });
    throw error;
  });
  const content = clip(scrub(result.content), Math.min(LONGEST_RESULT, charactersIn(model, 0.2))).toWellFormed();
  const errorClass = result.errorClass ?? null;
  await endSpan({ errorClass, detail: { ...detail, result: clip(content, 500) } });
  await log.event({
    type: 'tool',
    agent: role,
    name: call.name,
    subject: scrub(subjectOf(call)).slice(0, 200),
    errorClass,
  });
  return { ...result, content };
}

/** What a call is about, for a line of progress. */
function subjectOf(call: ToolCall): string {
  try {
    const { path, query, command, glob, filter, summary, question } = JSON.parse(call.arguments);
    return String(path ?? query ?? command ?? glob ?? filter ?? summary ?? question ?? '');
  } catch {
    return '';
  }
}
