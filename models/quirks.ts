import type { Refusal } from './http/errors.ts';

/** How a server departs from its protocol, as learned from what it refuses. */
export interface Quirks {
  noStream?: boolean;
  noStreamOptions?: boolean;
  wantsMaxCompletionTokens?: boolean;
  /** The most that the model can be asked to write. */
  outputLimit?: number;
  wantsPortableIds?: boolean;
  /** It wants these with every call, those of a model that it has taken over from too. */
  wantsSignatures?: boolean;
  wantsReasoning?: boolean;
  noEcho?: boolean;
}

const UNSUPPORTED = /unsupported|not (yet )?(be )?(supported|support|implemented|allowed)|cannot use|can't use/i;
const MISSING = /missing|required|must be passed/i;
const OUTPUT_LIMIT = /max_tokens: \d+ > (\d+)/;

/** The first that fits, and is news, is the one to try. */
const SIGNS: [keyof Quirks, ...RegExp[]][] = [
  ['noStreamOptions', /stream_options|include_usage/i],
  ['noStream', /\bstream(ing|ed)?\b/i],
  ['wantsMaxCompletionTokens', /max_completion_tokens/, UNSUPPORTED],
  ['wantsSignatures', /thought.?signature/i, MISSING],
  ['wantsReasoning', /reasoning_content/, MISSING],
  ['noEcho', /reasoning_(content|details)|extra_content|thought.?signature|`(redacted_)?thinking`/i],
  ['wantsPortableIds', /tool.?call.?id|tool_calls\S*\.id/i, /length|too long|characters/i],
];

/** The quirks with which the refused request may succeed, if the refusal points to any. */
export function adapt(quirks: Quirks, { status, code, message }: Refusal): Quirks | undefined {
  const wording = `${code} ${message}`;
  // A passing failure may well mention the stream. llama.cpp has refused with 500, but then says that it cannot.
  const isAboutRequest = status === 400 || status === 422 || (status !== 429 && UNSUPPORTED.test(wording));
  if (!isAboutRequest) return undefined;

  const outputLimit = Number(OUTPUT_LIMIT.exec(wording)?.[1]);
  if (outputLimit > 0 && outputLimit < (quirks.outputLimit ?? Infinity)) return { ...quirks, outputLimit };
  const [quirk] = SIGNS.find(([name, ...signs]) => !quirks[name] && signs.every((sign) => sign.test(wording))) ?? [];
  return quirk && { ...quirks, [quirk]: true };
}
