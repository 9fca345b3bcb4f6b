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
}

const UNSUPPORTED =
  /unsupported|not (yet )?(be )?(supported|support|implemented|allowed|permitted)|cannot use|can't use|unknown|unrecogni[sz]ed/i;
const MISSING = /missing|required|must be passed/i;
const OUTPUT_LIMIT = /max_tokens: \d+ > (\d+)|supports at most (\d+) completion tokens/;
const ROLE_ORDER = /roles? must alternate|\brole\b.*\bafter\b|\buser\b.*\b(after|follow).*\btool\b|message.order/i;
const NO_SUCH_API = /responses|operation|api.version/i;
export const NAMES_RESPONSES = /\/responses\b|responses (api|endpoint)/i;

/** The first that fits, and is news, is the one to try. */
const SIGNS: [keyof Quirks, ...RegExp[]][] = [
  ['wantsAlternation', ROLE_ORDER],
  ['noStreamOptions', /stream_options|include_usage/i],
  ['noStream', /\bstream(ing|ed)?\b/i],
  ['noCacheMarks', /cache_control|content.*(must|should) be a (valid )?string/i],
  ['wantsMaxCompletionTokens', /max_completion_tokens/, UNSUPPORTED],
  ['wantsSignatures', /thought.?signature/i, MISSING],
  ['wantsReasoning', /reasoning_content|content\[\]\.thinking/, MISSING],
  ['staleEcho', /signature|encrypted.content|`(redacted_)?thinking`.* block|item .*\brs_/i],
  ['wantsThinkingBudget', /adaptive|budget_tokens/],
  ['noReasoning', /reasoning[._ ]effort|\bthinking\b|['"`]reasoning['"`]|value: 'medium'/i],
  ['noEcho', /reasoning|extra_content|signature|encrypted.content|\bthinking\b|\binclude\b/i],
  ['wantsPortableIds', /tool.?call.?id|tool_calls\S*\.id/i, /length|too long|characters/i],
];

/** Which of OpenAI's APIs to try next, if the refusal is of the one that was used. */
export function switchApi(
  quirks: Quirks,
  { status, message }: ServerError,
  api: 'chat' | 'responses',
): Quirks | undefined {
  if (quirks.wantsResponses || quirks.noResponses || ![400, 404, 405, 422].includes(status)) return undefined;
  if (api === 'chat') return NAMES_RESPONSES.test(message) ? { ...quirks, wantsResponses: true } : undefined;
  const isAbsent = status === 404 || status === 405 || (NO_SUCH_API.test(message) && UNSUPPORTED.test(message));
  return isAbsent ? { ...quirks, noResponses: true } : undefined;
}

/** The quirks with which the refused request may succeed, if the refusal points to any. */
export function adapt(quirks: Quirks, { status, code, message }: ServerError): Quirks | undefined {
  const wording = `${code} ${message}`;
  // A passing failure may well mention the stream. llama.cpp refuses with 500, but then says what it cannot do.
  const saysSo =
    /unsupported|not (yet )?(support|implemented)|cannot use|can't use/i.test(wording) || ROLE_ORDER.test(wording);
  if (status !== 400 && status !== 422 && !(status >= 500 && saysSo)) return undefined;

  const outputLimit = Number(OUTPUT_LIMIT.exec(wording)?.slice(1).join(''));
  if (outputLimit > 0 && outputLimit < (quirks.outputLimit ?? Infinity)) return { ...quirks, outputLimit };
  const [quirk] = SIGNS.find(([name, ...signs]) => !quirks[name] && signs.every((sign) => sign.test(wording))) ?? [];
  return quirk && { ...quirks, [quirk]: true };
}
