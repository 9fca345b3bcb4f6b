import { randomBytes } from 'node:crypto';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { AssistantMessage, Message, ToolCall } from '../../../store/shapes/message.ts';

/** A reply as it is stored, acted on and sent back: without secrets, and with ids that `history` does not have. */
export function fitForRecord(reply: AssistantMessage, history: readonly Message[], scrub: Scrub): AssistantMessage {
  const { echo, ...message } = reply;
  // An edit's journal and a subagent's conversation go by the id, and the client sees only what compaction left.
  const isTaken = (id: string) => history.some((earlier) => earlier.role === 'tool' && earlier.callId === id);
  const toolCalls = reply.toolCalls.map((call) => ({
    ...withoutSecrets(call, scrub),
    id: isTaken(call.id) ? randomBytes(5).toString('hex').slice(1) : call.id,
  }));
  // The provider has signed it, so it cannot be scrubbed, only left out.
  const isEchoClean = echo && scrubJson(JSON.stringify(echo), scrub) === undefined;
  return { ...message, content: scrub(reply.content).toWellFormed(), toolCalls, ...(isEchoClean && { echo }) };
}

function withoutSecrets(call: ToolCall, scrub: Scrub): ToolCall {
  const scrubbed = scrubJson(call.arguments, scrub);
  return { ...call, name: scrub(call.name), ...(scrubbed !== undefined && { arguments: scrubbed, scrubbed: true }) };
}

/** Undefined when there is nothing to remove. Values are scrubbed once decoded, since escapes would hide a secret. */
function scrubJson(json: string, scrub: Scrub): string | undefined {
  let text = json;
  try {
    let hasSecret = false;
    const value: unknown = JSON.parse(json, (_, entry: unknown) => {
      const clean = typeof entry === 'string' ? scrub(entry) : entry;
      hasSecret ||= clean !== entry;
      return clean;
    });
    if (hasSecret) text = JSON.stringify(value);
  } catch {
    // Broken arguments are stored too, so they are scrubbed as plain text.
  }
  text = scrub(text);
  return text === json ? undefined : text;
}
