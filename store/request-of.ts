import type { Message, TextMessage, ToolDefinition } from './shapes/message.ts';

export interface Transcript {
  tools: ToolDefinition[];
  messages: readonly Message[];
}

/**
 * What a model is sent once a conversation holds these messages: the latest system message, and what the latest
 * compaction left. Every request is built here, so a model span's `detail.messages` is enough to rebuild its request.
 */
export function requestOf({ tools, messages }: Transcript): Transcript {
  const system = messages.findLast(isSystem);
  const digest = messages.findLast(isDigest);
  const { from = 0, kept = [] } = digest?.compaction ?? {};
  const opening = [system, ...kept.map((position) => messages[position]), digest];
  const rest = messages.slice(from).filter((message) => !isSystem(message) && !isDigest(message));
  return { tools: system?.tools ?? tools, messages: [...opening.filter((message) => message !== undefined), ...rest] };
}

export function isSystem(message: Message): message is TextMessage {
  return message.role === 'system';
}

export function isDigest(message: Message): message is TextMessage {
  return message.role === 'user' && message.compaction !== undefined;
}
