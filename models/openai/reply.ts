import { BrokenReply, NO_MESSAGE, UnfinishedReply } from '../http/errors.ts';
import type { ModelRequest } from '../model.ts';
import type { RawReply } from '../protocol.ts';
import { joinCalls, type SignedCall, wholeCall } from './calls.ts';
import { Completion, type Delta, type ReasoningDetail, type Usage } from './shapes.ts';

/** Fields that go back on the message, and what goes back on each of its calls. */
export interface Echo {
  fields?: object;
  calls?: unknown[];
}

const CUT_OFF = ['length', 'max_tokens', 'model_length', 'content_filter'];
const FAILED = ['error', 'abort', 'network_error', 'insufficient_system_resource'];

export function readBody(body: unknown): RawReply {
  const { choices, usage } = Completion.safeParse(body).data ?? {};
  const { message, finish_reason: finish } = choices?.[0] ?? {};
  if (!message) throw new Error(NO_MESSAGE);
  return replyOf([message], (message.tool_calls ?? []).map(wholeCall), finish ?? '', usage);
}

export async function readEvents(events: AsyncIterable<unknown>, onText: ModelRequest['onText']): Promise<RawReply> {
  const deltas: Delta[] = [];
  let finish: string | undefined;
  let usage: Usage | undefined;
  for await (const event of events) {
    const chunk = Completion.safeParse(event).data;
    if (!chunk) throw new BrokenReply('an event is not part of a chat completion');
    const [choice] = chunk.choices ?? [];
    // A gateway in front of a server that cannot stream sends the whole message as one event.
    const delta = choice?.delta ?? (deltas.length === 0 ? choice?.message : undefined);
    if (delta) deltas.push(delta);
    if (delta?.content) onText?.(delta.content);
    // Some gateways add a "stop" of their own after the model's "length".
    if (choice?.finish_reason && !CUT_OFF.includes(finish ?? '')) finish = choice.finish_reason;
    usage = chunk.usage ?? usage;
  }
  if (!finish) throw new UnfinishedReply();
  return replyOf(deltas, joinCalls(deltas.flatMap((delta) => delta.tool_calls ?? [])), finish, usage);
}

function replyOf(deltas: Delta[], calls: SignedCall[], finish: string, usage: Usage | null | undefined): RawReply {
  if (FAILED.includes(finish.toLowerCase())) throw new BrokenReply(`it finished with "${finish}"`);
  return {
    text: deltas.map((delta) => delta.content || delta.refusal || '').join(''),
    calls,
    cutOff: CUT_OFF.includes(finish.toLowerCase()),
    usage: {
      inputTokens: usage?.prompt_tokens,
      cachedTokens: usage?.prompt_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
      outputTokens: usage?.completion_tokens,
    },
    echo: echoOf(deltas, calls),
  };
}

function echoOf(deltas: Delta[], calls: SignedCall[]): Echo | undefined {
  const reasoning = deltas.map((delta) => delta.reasoning_content ?? '').join('');
  const details = joinDetails(deltas.flatMap((delta) => delta.reasoning_details ?? []));
  const extra = deltas.findLast((delta) => delta.extra_content)?.extra_content;
  const fields = {
    ...(reasoning && { reasoning_content: reasoning }),
    ...(details.length > 0 && { reasoning_details: details }),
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
