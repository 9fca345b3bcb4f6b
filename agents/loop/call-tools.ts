import { Problem } from '../../config/problem.ts';
import { scrubJson } from '../../config/secrets/scrub.ts';
import { storageFaultIn } from '../../config/storage-faults.ts';
import type { ToolCall } from '../../shapes/message.ts';
import { requestOf } from '../../store/request-of.ts';
import { clip } from '../../workspace/shell/clip.ts';
import { presentResult } from '../context/tool-result.ts';
import type { Agent } from './agent.ts';
import { currentStep, type Step } from './history.ts';
import { asWritten } from './model/reply.ts';
import { type Clearance, failureResult, subjectOf, type Tool, type ToolResult } from './tool.ts';

/** Most reads start a process. */
const MOST_AT_ONCE = 8;

/**
 * Gives every open call its result, in order. Reads that follow one another run side by side; any other call runs
 * alone, once the results before it are stored. So when `resuming`, only the first can have changed anything.
 * Stops at a call that waits for a person, and returns it.
 */
export async function answerOpenCalls(
  agent: Agent,
  { resuming }: { resuming: boolean },
): Promise<ToolCall | undefined> {
  const { session, role, conversation } = agent;
  const step = currentStep(conversation.messages);
  if (!step) return undefined;

  const interrupted = resuming ? step.reply.toolCalls[step.results.length] : undefined;
  while (step.results.length < step.reply.toolCalls.length) {
    session.signal.throwIfAborted();
    const batch = nextBatch(agent, step);
    const clearance = await clearanceOf(agent, step, batch);
    if (clearance === 'held') return batch[0];
    const running = batch.map((call) => {
      const isInterrupted = call === interrupted && clearance === 'free';
      return traced(agent, call, async () => {
        const tool = await admit(agent, step, { call, isInterrupted, clearance });
        return tool.call(requireWritten(call));
      });
    });
    // A stopped run's worktree is removed next, so nothing may still be reading it.
    await Promise.allSettled(running);

    for (const { call, result } of await Promise.all(running)) {
      const message = await presentResult(agent, step, { call, result });
      if (role === 'coder' && !toolFor(agent, call)?.parallel) session.afterEdit?.();
      await conversation.append(message);
      step.results.push(message);
      const subject = session.scrub(subjectOf(call)).slice(0, 200).toWellFormed();
      await session.log.event({
        type: 'tool',
        agent: role,
        name: call.name,
        subject,
        errorClass: result.errorClass ?? null,
      });
    }
  }
  return undefined;
}

/** Nobody is asked about a call that would not run anyway. */
async function clearanceOf(agent: Agent, { reply, results }: Step, [call]: ToolCall[]): Promise<Clearance> {
  if (!call || reply.cutOff || results.some((result) => result.ends)) return 'free';
  return (await toolFor(agent, call)?.clear?.(call)) ?? 'free';
}

function nextBatch(agent: Agent, { reply, results }: Step): ToolCall[] {
  const open = reply.toolCalls.slice(results.length, results.length + MOST_AT_ONCE);
  const barrier = open.findIndex((call) => !toolFor(agent, call)?.parallel);
  return barrier === -1 ? open : open.slice(0, Math.max(barrier, 1));
}

function toolFor({ tools }: Agent, call: ToolCall): Tool | undefined {
  return tools.find(({ definition }) => definition.name === call.name);
}

/** The tool that is to run a call. Throws, for the model to read, when the call must not run. */
async function admit(
  agent: Agent,
  { reply, results }: Step,
  { call, isInterrupted, clearance }: { call: ToolCall; isInterrupted: boolean; clearance: Clearance },
): Promise<Tool> {
  if (reply.cutOff) {
    throw new Problem(
      'invalid',
      'Your reply was cut off at the output limit, so nothing in it ran. Make smaller edits.',
    );
  }
  if (results.some((result) => result.ends)) {
    throw new Problem('invalid', 'This did not run, because an earlier call had ended your turn.');
  }
  const tool = toolFor(agent, call);
  if (!tool) {
    const names = requestOf(agent.conversation).tools.map(({ name }) => name);
    throw new Problem('invalid', `There is no tool called "${call.name}". The tools are: ${names.join(', ')}.`);
  }
  if (clearance === 'refused') {
    const refusal = agent.session.isUnattended
      ? 'This needs approval, and nobody is there to give it, so it did not run. Use the other tools.'
      : 'The user did not approve this, so it did not run. Their message follows.';
    throw new Problem('unavailable', refusal);
  }
  if (tool.replayable) return tool;
  if (isInterrupted) {
    throw new Problem(
      'unavailable',
      'This was interrupted, and may have run in part. Check its effects before you repeat it.',
    );
  }
  // One reply can hold any number of slow commands, and no model call comes between them to check the budget.
  if (results.length > 0 && (await agent.session.isOutOfTime())) {
    throw new Problem('unavailable', 'This did not run, because the time budget was spent.');
  }
  await agent.session.beforeEffect?.();
  return tool;
}

function requireWritten(call: ToolCall): ToolCall {
  const written = asWritten(call);
  if (written) return written;
  throw new Problem(
    'unavailable',
    'This call held a secret, so it was not kept whole, and the run was interrupted. Check whether it took effect.',
  );
}

async function traced(
  { session, role }: Agent,
  call: ToolCall,
  run: () => Promise<ToolResult>,
): Promise<{ call: ToolCall; result: ToolResult }> {
  const { log, scrub, signal } = session;
  const endSpan = log.startSpan({ kind: 'tool', name: call.name, agent: role });
  const detail = { callId: call.id, arguments: clip(scrubJson(call.arguments, scrub), 500) };

  const { waitedMs, ...result } = await run().catch(async (error: unknown) => {
    // The call stays open, and is made again when the disk or the database takes writes.
    if (storageFaultIn(error)) throw error;
    if (!signal.aborted) return failureResult(error);
    await endSpan({ errorClass: 'UserAborted', detail });
    throw error;
  });
  const content = scrub(result.content);
  await endSpan({
    errorClass: result.errorClass ?? null,
    detail: { ...detail, result: clip(content, 500), ...(waitedMs && { waitedMs }) },
  });
  return { call, result: { ...result, content } };
}
