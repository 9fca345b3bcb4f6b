import type { ServerError } from './errors.ts';

/** How a server departs from its protocol, or a model from its family, as learned from what it refuses. */
export interface Quirks {
  /** It wants the other of OpenAI's two APIs than its URL suggests. */
  wantsResponses?: boolean;
  noResponses?: boolean;
  noStream?: boolean;
  noStreamOptions?: boolean;
  noCacheMarks?: boolean;
  wantsMaxCompletionTokens?: boolean;
  /** The most that the model can be asked to write. */
  outputLimit?: number;
  wantsPortableIds?: boolean;
  /** The user may speak only after the model has. */
  wantsAlternation?: boolean;
  /** It wants these with every call, those of a model that it has taken over from too. */
  wantsSignatures?: boolean;
  wantsReasoning?: boolean;
  wantsThinkingBudget?: boolean;
  /** It cannot be told to reason. */
  noReasoning?: boolean;
  /** It takes back none of its reasoning. */
  noEcho?: boolean;
  /** Of one conversation, not of the server: the reasoning that it holds so far is void. */
  staleEcho?: boolean;
  /** Of one conversation too: its turn began without thinking, as another model's does, and has to end so. */
  unthinkingTurn?: boolean;
}

const UNSUPPORTED =
  /unsupported|not (yet )?(be )?(supported|support|implemented|allowed|permitted)|cannot use|can't use|unknown|unrecogni[sz]ed/i;
const MISSING = /missing|required|must be passed/i;
const OUTPUT_LIMIT =
  /(?:max_tokens: \d+ > |max_\w*tokens.{0,80}?(?:\[1, ?|<= ?|or equal to `?)|supports at most |tokens you requested exceeds the model limit of )(\d+)/;
const ROLE_ORDER = /roles? must alternate|\brole\b.*\bafter\b|\buser\b.*\b(after|follow).*\btool\b|message.order/i;
const NO_SUCH_API = /responses|operation|api.version/i;
/** OpenAI says this of reasoning with a 404. */
const LOST_ITEM = /item .*\brs_/i;
export const NAMES_RESPONSES = /\/responses\b|responses (api|endpoint)/i;

/** The first that fits, and is news, is the one to try. */
const SIGNS: [keyof Quirks, ...RegExp[]][] = [
  ['wantsAlternation', ROLE_ORDER],
  ['noStreamOptions', /stream_options|include_usage/i],
  ['noStream', /\bstream(ing|ed)?\b/i, /support|implement|allow|permit|verified|can(no|')t|false|disabled|available/i],
  ['noCacheMarks', /cache_control|content.*(must|should) be a (valid )?string/i],
  ['wantsMaxCompletionTokens', /max_completion_tokens/, UNSUPPORTED],
  ['wantsSignatures', /thought.?signature/i, MISSING],
  ['wantsReasoning', /reasoning_content|content\[\]\.thinking/, MISSING],
  ['unthinkingTurn', /must start with a thinking block|content\[\]\.thinking/],
  ['staleEcho', /signature|encrypted.content|(?<!start with a )thinking`? block/i],
  ['staleEcho', LOST_ITEM],
  ['wantsThinkingBudget', /adaptive|budget_tokens/],
  ['noReasoning', /reasoning[._ ]effort|\bthinking\b|['"`]reasoning['"`]|value: 'medium'/i],
  ['noEcho', /reasoning|extra_content|signature|encrypted.content|\bthinking\b|\binclude\b/i],
  ['wantsPortableIds', /tool.?call.?id|tool_calls\S*\.id/i, /length|too long|characters/i],
];

/** What holds for the server's other conversations too, of the quirks with which a request was answered. */
export function lasting({ staleEcho: _, unthinkingTurn: __, ...quirks }: Quirks): Quirks {
  return Object.fromEntries(Object.entries(quirks).filter(([, value]) => value));
}

export function lacksResponses({ status, message }: ServerError): boolean {
  if (status === 404 || status === 405) return !LOST_ITEM.test(message);
  return (status === 400 || status === 422) && NO_SUCH_API.test(message) && UNSUPPORTED.test(message);
}

/** Which of OpenAI's APIs to try next, if the refusal is of the one that was used. */
export function switchApi(quirks: Quirks, error: ServerError, api: 'chat' | 'responses'): Quirks | undefined {
  if (quirks.wantsResponses || quirks.noResponses) return undefined;
  if (api === 'responses') return lacksResponses(error) ? { ...quirks, noResponses: true } : undefined;
  const isAskedFor = [400, 404, 405, 422].includes(error.status) && NAMES_RESPONSES.test(error.message);
  return isAskedFor ? { ...quirks, wantsResponses: true } : undefined;
}

/**
 * The quirks with which the refused request may succeed, if the refusal points to any. One that is not `known`, and
 * has not ended the refusal that pointed to it, was a wrong guess. It becomes false, and is not tried again.
 */
export function adapt(quirks: Quirks, { status, code, message }: ServerError, known: Quirks): Quirks | undefined {
  // Refusals of every kind link to the guides on reasoning and thinking.
  const wording = `${code} ${message}`.replace(/https?:\/\/\S+/g, '');
  // A passing failure may well mention the stream. llama.cpp refuses with 500, but then says what it cannot do.
  const saysSo =
    /unsupported|not (yet )?(support|implemented)|cannot use|can't use/i.test(wording) || ROLE_ORDER.test(wording);
  if (status !== 400 && status !== 422 && !(status >= 500 && saysSo) && !LOST_ITEM.test(wording)) return undefined;

  const outputLimit = Number(OUTPUT_LIMIT.exec(wording)?.[1]);
  if (outputLimit > 0 && outputLimit < (quirks.outputLimit ?? Infinity)) return { ...quirks, outputLimit };
  const fitting = SIGNS.filter(([, ...signs]) => signs.every((sign) => sign.test(wording))).map(([name]) => name);
  const next = fitting.find((name) => quirks[name] === undefined);
  const wrong = fitting.filter((name) => quirks[name] && !known[name]).map((name) => [name, false]);
  return next && { ...quirks, ...Object.fromEntries(wrong), [next]: true };
}
