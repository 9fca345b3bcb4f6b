// How each generation of Claude thinks. This loads no library, since Claude is also served over OpenAI's protocol.
import type { ModelEndpoint } from '../../config/models.ts';

/** The models from before adaptive thinking: those that take a budget, and those that do not think. */
export const THINKS_ON_BUDGET = /claude-(3[-.]7|\w+-4([-.][015])?($|[-@:](?!\d(\D|$))))/i;
export const NEVER_THINKS = /claude-(instant|2|3(?![-.]7))/i;

/** Whether its thinking is void once what preceded it has changed. A model on a budget needs it back, to think on. */
export function isThinkingBound({ provider, name }: ModelEndpoint): boolean {
  return (provider === 'anthropic' || /claude/i.test(name)) && !THINKS_ON_BUDGET.test(name);
}
