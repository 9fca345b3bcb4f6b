import type { ErrorClass } from './span.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them: JSON, unless the model got it wrong. */
  arguments: string;
}

export interface AssistantMessage {
  role: 'assistant';
  content: string;
  toolCalls: ToolCall[];
  /** The reply hit the model's output limit, so its calls cannot be trusted. */
  cutOff?: boolean;
  /** What this model's provider wants back with the message, such as the signatures of its reasoning. */
  echo?: { model: string; data: unknown };
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  content: string;
  errorClass?: ErrorClass;
  /** The call ended the agent's turn. */
  ends?: boolean;
}

export interface TextMessage {
  role: 'system' | 'user';
  content: string;
  /** Written by the agent loop to keep the model going; it brings no news. */
  nudge?: boolean;
}

export type Message = TextMessage | AssistantMessage | ToolMessage;

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}
