import { z } from 'zod';
import { Amount } from '../protocol.ts';

const text = z.string().nullish();

/** A whole call, or a piece of one. */
const Call = z.object({
  index: z.number().nullish(),
  id: z.union([z.string(), z.number().transform(String)]).nullish(),
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});
export type Call = z.infer<typeof Call>;

/** Mistral's reasoning models send their text in parts. */
const Parts = z.array(z.object({ text })).transform((parts) => parts.map((part) => part.text ?? '').join(''));

const ReasoningDetail = z.looseObject({ type: text, index: z.number().nullish(), text, summary: text });
export type ReasoningDetail = z.infer<typeof ReasoningDetail>;

/** A whole message, or a piece of one. */
const Delta = z.object({
  content: z.union([z.string(), Parts]).nullish(),
  refusal: text,
  tool_calls: z.array(Call).nullish(),
  reasoning_content: text,
  /** What vLLM and Ollama now call it. */
  reasoning: text.catch(undefined),
  reasoning_details: z.array(ReasoningDetail).nullish(),
  extra_content: z.unknown().optional(),
});
export type Delta = z.infer<typeof Delta>;

const Usage = z.object({
  prompt_tokens: Amount,
  completion_tokens: Amount,
  total_tokens: Amount,
  prompt_tokens_details: z.object({ cached_tokens: Amount, cache_write_tokens: Amount }).nullish(),
  // OpenRouter's account of its charge. With the user's own key at the provider, `cost` is only its fee.
  cost: Amount,
  is_byok: z.boolean().nullish(),
  cost_details: z.object({ upstream_inference_cost: Amount }).nullish().catch(undefined),
});
export type Usage = z.infer<typeof Usage>;

/** A whole completion, or a chunk of one. */
export const Completion = z.object({
  choices: z.array(z.object({ message: Delta.nullish(), delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: Usage.nullish(),
});
