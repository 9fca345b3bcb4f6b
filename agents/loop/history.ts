// The loop keeps no state of its own. It reads what to do next from the conversation, so any process can resume it.
import type { AssistantMessage, Message, ToolCall, ToolMessage } from '../../store/shapes/message.ts';

/** One reply of the model, with the results of its calls. */
export interface Step {
  reply: AssistantMessage;
  results: ToolMessage[];
}

/** The last step, unless someone has spoken since. */
export function currentStep(messages: readonly Message[]): Step | undefined {
  const last = messages.findLastIndex((message) => message.role !== 'tool');
  return toSteps(messages.slice(last))[0];
}

export function endingCall({ reply, results }: Step): ToolCall | undefined {
  const ending = results.find((result) => result.ends);
  return reply.toolCalls.find((call) => call.id === ending?.callId);
}

/** The steps since the agent last got a task, feedback or a message. */
export function stepsSinceNews(messages: readonly Message[]): Step[] {
  return toSteps(messages.slice(messages.findLastIndex((message) => message.role === 'user' && !message.nudge) + 1));
}

/** How many of the last steps, in a row, brought no result that had not been seen before. */
export function countFruitless(steps: Step[]): number {
  const seen = new Set<string>();
  let streak = 0;
  for (const { reply, results } of steps) {
    const before = seen.size;
    results.forEach((result, i) => {
      const call = reply.toolCalls[i];
      // The same error is no news, whichever arguments caused it.
      seen.add(`${call?.name}\0${result.errorClass ?? call?.arguments}\0${result.content}`);
    });
    streak = seen.size > before ? 0 : streak + 1;
  }
  return streak;
}

function toSteps(messages: readonly Message[]): Step[] {
  const steps: Step[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') steps.push({ reply: message, results: [] });
    if (message.role === 'tool') steps.at(-1)?.results.push(message);
  }
  return steps;
}
