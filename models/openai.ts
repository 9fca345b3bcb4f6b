import { AIMessage, type BaseMessage } from '@langchain/core/messages';
import { ChatOpenAICompletions, type OpenAIClient } from '@langchain/openai';
import { z } from 'zod';

/** Not ChatOpenAI, which switches to the Responses API for some model names: other servers do not offer that. */
export class OpenAiChat extends ChatOpenAICompletions {
  /** Passes the calls on as written. LangChain would move those with broken JSON to another list, and print a warning. */
  protected override _convertCompletionsMessageToBaseMessage(message: OpenAIClient.ChatCompletionMessage): BaseMessage {
    return new AIMessage({ content: message.content ?? '', additional_kwargs: { rawCalls: message.tool_calls ?? [] } });
  }
}

const ErrorBody = z.object({ error: z.object({ code: z.number().int().min(400).max(599).catch(502) }) });

/** Gateways such as OpenRouter send 200 before the model has answered, and then report its failure in the body. */
export const fetchWithTrueStatus: typeof fetch = async (input, init) => {
  const response = await fetch(input, init);
  if (response.status !== 200) return response;
  const body: unknown = await response
    .clone()
    .json()
    .catch(() => undefined);
  const status = ErrorBody.safeParse(body).data?.error.code;
  return status ? new Response(response.body, { status, headers: response.headers }) : response;
};
