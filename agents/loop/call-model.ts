import { messageOf } from '../../config/problem.ts';
import { ProviderFailure } from '../../models/failure.ts';
import type { ModelReply } from '../../models/model.ts';
import { withRetries } from '../../models/retry.ts';
import type { ErrorClass } from '../../store/shapes/span.ts';
import type { Agent, Session } from './session.ts';

/** Code and prose come to about four. */
const MOST_CHARACTERS_PER_TOKEN = 7;
const warned = new WeakSet<Session>();

/** Gets the model's next reply into the conversation. Every request to the provider is a span, failed ones too. */
export async function callModel(agent: Agent): Promise<void> {
  const { session, role, conversation } = agent;
  const { message, usage } = await withRetries(() => tracedRequest(agent), session.signal);
  await warnOfDroppedInput(agent, usage.inputTokens);
  await conversation.append(message);
  if (message.content) await session.log.event({ type: 'said', agent: role, text: session.scrub(message.content) });
}

/** Local servers drop what does not fit their window, or the tools if the chat template has no place for them, and say nothing. */
async function warnOfDroppedInput({ session, model, tools, conversation }: Agent, counted: number): Promise<void> {
  const sent = conversation.messages.reduce((sum, { content }) => sum + content.length, JSON.stringify(tools).length);
  if (counted * MOST_CHARACTERS_PER_TOKEN >= sent || warned.has(session)) return;
  warned.add(session);
  const text =
    `The server counted only ${counted} tokens in a request of ${sent} characters, so ${model.endpoint.name} may not ` +
    "have seen all of it. Raise the server's context size, and use a chat template that supports tools.";
  await session.log.event({ type: 'warning', text });
}

async function tracedRequest({ session, role, model, tools, conversation }: Agent): Promise<ModelReply> {
  const { messages } = conversation;
  const { signal } = session;
  const detail = { conversation: conversation.name, messages: messages.length };
  const endSpan = session.log.startSpan({ kind: 'model', name: model.endpoint.name, agent: role });
  try {
    const reply = await model.reply({ messages, tools: tools.map((tool) => tool.definition), signal });
    const { inputTokens, cachedTokens, outputTokens } = reply.usage;
    await endSpan({ inputTokens, cachedTokens, outputTokens, costUsd: reply.costUsd, detail });
    return reply;
  } catch (error) {
    const errorClass = signal.aborted ? 'UserAborted' : classOf(error);
    await endSpan({ errorClass, detail: { ...detail, error: messageOf(error) } });
    throw error;
  }
}

function classOf(error: unknown): ErrorClass {
  if (!(error instanceof ProviderFailure)) return 'Unknown';
  return error.traits.timedOut ? 'Timeout' : 'ProviderError';
}
