import type { ToolCall } from '../../store/shapes/message.ts';
import type { Stop } from '../../store/shapes/run.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { renderPrompt } from '../prompt.ts';
import { callModel } from './call-model.ts';
import { answerOpenCalls } from './call-tools.ts';
import { countFruitless, currentStep, endingCall, type Step, stepsSinceNews } from './history.ts';
import type { Agent } from './session.ts';

export type TurnEnd =
  { kind: 'called'; call: ToolCall } | { kind: 'stalled'; how: string } | { kind: 'stopped'; stop: Stop };

export interface TurnOptions {
  /** The tool that ends a turn, for reminding a model that has stopped calling tools. */
  lastTool: string;
  maxSteps?: number;
  /** Adds to the conversation whatever has arrived from outside. */
  catchUp?: () => Promise<void>;
}

/** After this many steps in a row with no new result the model is warned; after one more, the turn ends. */
const FRUITLESS_STEPS = 3;

/** The loop that all agents share: the model calls tools until one of them ends its turn. */
export async function takeTurn(agent: Agent, { lastTool, maxSteps, catchUp }: TurnOptions): Promise<TurnEnd> {
  const { session, conversation } = agent;
  const nudge = (prompt: string) =>
    conversation.append({ role: 'user', content: renderPrompt(prompt, { lastTool }), nudge: true });

  for (let resuming = true; ; resuming = false) {
    await answerOpenCalls(agent, { resuming });
    await catchUp?.();

    const step = currentStep(conversation.messages);
    if (step) {
      const call = endingCall(step);
      if (call) return { kind: 'called', call };

      const steps = stepsSinceNews(conversation.messages);
      const fruitless = countFruitless(steps);
      if (fruitless > FRUITLESS_STEPS) return { kind: 'stalled', how: describeStall(agent, step) };
      if (maxSteps && steps.length >= maxSteps)
        return { kind: 'stalled', how: `took ${maxSteps} steps without calling ${lastTool}.` };
      if (step.reply.toolCalls.length === 0) await nudge('nudge-no-call');
      else if (fruitless === FRUITLESS_STEPS) await nudge('nudge-repeating');
    }

    session.signal.throwIfAborted();
    const stop = await session.overBudget(agent.role);
    if (stop) return { kind: 'stopped', stop };
    await callModel(agent);
  }
}

function describeStall({ session, model }: Agent, { reply, results }: Step): string {
  const quote = (text = '') => `"${oneLine(session.scrub(text), 240)}"`;
  const [call] = reply.toolCalls;
  if (call) return `kept calling ${call.name} with no new result. The last was ${quote(results[0]?.content)}.`;
  return `kept answering without calling a tool, so ${model.endpoint.name} or its server may not support tools. It last said ${quote(reply.content)}.`;
}
