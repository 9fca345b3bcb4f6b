import { BrokenReply, Declined, UnfinishedReply } from '../errors.ts';
import type { Listener, RawReply } from '../protocol.ts';
import { joinCalls, type SignedCall, wholeCall } from './calls.ts';
import { Completion, type Delta, type ReasoningDetail, type Usage } from './shapes.ts';

/** Fields that go back on the message, and what goes back on each of its calls. */
export interface Echo {
  fields?: object;
  calls?: unknown[];
}

const CUT_OFF = /^(length|max_tokens|model_length)$/i;
const FILTERED = /^(content_filter|refusal)/i;
const FAILED = /^(error|abort|network_error|insufficient_system_resource)$|malformed_function_call/i;

export async function read(events: AsyncIterable<unknown>, { onText, onLast, isWhole }: Listener): Promise<RawReply> {
  const deltas: Delta[] = [];
  let whole: Delta | undefined;
  let finish = '';
  let usage: Usage | undefined;
  for await (const event of events) {
    const chunk = Completion.safeParse(event).data;
    if (!chunk) throw new BrokenReply('an event is not part of a chat completion');
    const [choice] = chunk.choices ?? [];
    if (deltas.length === 0 && !choice?.delta) whole = choice?.message ?? undefined;
    const delta = choice?.delta ?? (deltas.length === 0 ? whole : undefined);
    if (delta) deltas.push(delta);
    if (delta?.content) onText(delta.content);
    // Some gateways add a "stop" of their own after the model's "length".
    if (choice?.finish_reason && ![CUT_OFF, FILTERED, FAILED].some((kind) => kind.test(finish))) {
      finish = choice.finish_reason;
    }
    usage = chunk.usage ?? usage;
    if (finish && chunk.usage) onLast();
  }

  const refusal = deltas.map((delta) => delta.refusal ?? '').join('');
  if (refusal || FILTERED.test(finish)) throw new Declined(refusal || finish);
  if (FAILED.test(finish)) throw new BrokenReply(`it finished with "${finish}"`);
  if (!finish && !(whole && isWhole)) throw new UnfinishedReply();
  const pieces = deltas.flatMap((delta) => delta.tool_calls ?? []);
  const calls = whole ? pieces.map(wholeCall) : joinCalls(pieces);
  return {
    text: deltas.map((delta) => delta.content ?? '').join(''),
    calls,
    cutOff: CUT_OFF.test(finish),
    ...spendingOf(usage ?? {}),
    echo: echoOf(deltas, calls),
  };
}

function spendingOf(usage: Usage): Pick<RawReply, 'usage' | 'costUsd'> {
  const { prompt_tokens: inputTokens, total_tokens: total = 0, prompt_tokens_details: details, cost } = usage;
  const upstream = (usage.is_byok && usage.cost_details?.upstream_inference_cost) || 0;
  return {
    usage: {
      inputTokens,
      cachedTokens: details?.cached_tokens,
      cacheWriteTokens: details?.cache_write_tokens,
      // Gemini counts its thinking in the total alone.
      outputTokens: Math.max(usage.completion_tokens ?? 0, total - (inputTokens ?? total)),
    },
    // Another gateway's `cost` may be in any unit.
    costUsd: cost !== undefined && typeof usage.is_byok === 'boolean' ? cost + upstream : undefined,
  };
}

function echoOf(deltas: Delta[], calls: SignedCall[]): Echo | undefined {
  const [content, reasoning] = (['reasoning_content', 'reasoning'] as const).map((field) =>
    deltas.map((delta) => delta[field] ?? '').join(''),
  );
  const details = joinDetails(deltas.flatMap((delta) => delta.reasoning_details ?? []));
  const extra = deltas.findLast((delta) => delta.extra_content)?.extra_content;
  const fields = {
    ...(content && { reasoning_content: content }),
    // OpenRouter says the same in both.
    ...(details.length > 0 ? { reasoning_details: details } : reasoning && { reasoning }),
    ...(extra ? { extra_content: extra } : {}),
  };
  const echo: Echo = {
    ...(Object.keys(fields).length > 0 && { fields }),
    ...(calls.some((call) => call.extra) && { calls: calls.map((call) => call.extra ?? null) }),
  };
  return echo.fields || echo.calls ? echo : undefined;
}

/** OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole. */
function joinDetails(pieces: ReasoningDetail[]): ReasoningDetail[] {
  const details: ReasoningDetail[] = [];
  for (const piece of pieces) {
    const last = details.at(-1);
    const field = typeof last?.text === 'string' ? 'text' : 'summary';
    if (typeof last?.[field] === 'string' && last.type === piece.type && last.index === piece.index) {
      const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '');
      Object.assign(last, Object.fromEntries(given), { [field]: last[field] + (piece[field] ?? '') });
    } else details.push({ ...piece });
  }
  return details;
}
