import { isDigest, requestOf, type Transcript } from '../../store/request-of.ts';
import type { Message, TextMessage } from '../../store/shapes/message.ts';
import type { Agent } from '../loop/agent.ts';
import { isNews, toSteps } from '../loop/history.ts';
import { DEFAULT_WINDOW } from '../profiles/profiles.ts';
import { writeDigest } from './digest.ts';
import { charactersOf, charactersOfMessages, sizeOfNext } from './size.ts';

/** Shares of the window. */
const SHARES = {
  trigger: 0.6,
  /** What a request comes to afterwards. Well under the trigger, since each compaction costs the provider's cache. */
  target: 0.35,
  digest: 0.1,
  /** The latest step has not been seen yet, so it stays unless the request would pass this. */
  ceiling: 0.9,
  /** Dropping less than this is not worth the cache. */
  gain: 0.05,
};
const DIGEST_CHARACTERS = { least: 1500, most: 16_000 };

/** Shortens the next request if it is due. After one has `overflowed`, its own size is taken for the window. */
export async function compact(agent: Agent, { overflowed = false } = {}): Promise<boolean> {
  const { session, role, conversation } = agent;
  const { tokens, characters } = sizeOfNext(conversation);
  const stated = agent.answering().endpoint.contextTokens ?? DEFAULT_WINDOW;
  const window = overflowed ? Math.min(stated, tokens) : stated;
  if (tokens < window * SHARES.trigger) return false;

  const digest = planCompaction(conversation, { window: (window * characters) / tokens, overflowed });
  if (!digest) return false;
  await conversation.append(digest);
  await session.log.event({
    type: 'compacted',
    agent: role,
    fromTokens: tokens,
    toTokens: sizeOfNext(conversation).tokens,
  });
  return true;
}

/** The message that replaces the older steps, if there are enough to drop. `window` is in characters. */
export function planCompaction(
  conversation: Transcript,
  { window, overflowed }: { window: number; overflowed: boolean },
): TextMessage | undefined {
  const { messages } = conversation;
  const start = messages.findLast(isDigest)?.compaction?.from ?? 0;
  const digestLength = Math.min(Math.max(window * SHARES.digest, DIGEST_CHARACTERS.least), DIGEST_CHARACTERS.most);
  const cutAt = (from: number): TextMessage => ({
    role: 'user',
    content: '',
    nudge: true,
    compaction: { from, kept: lastingBefore(messages, from) },
  });
  const sizeWith = (cut: TextMessage) =>
    charactersOf(requestOf({ tools: conversation.tools, messages: [...messages, cut] }));

  // Cutting only before a reply keeps each with all its results.
  const replies = messages.flatMap((message, at) => (at >= start && message.role === 'assistant' ? [at] : []));
  const latest = replies.at(-1);
  if (latest === undefined) return undefined;
  const isLatestSmall = charactersOfMessages(messages.slice(latest)) <= window * SHARES.digest;
  const keepsLatest = isLatestSmall || sizeWith(cutAt(latest)) + digestLength <= window * SHARES.ceiling;
  const from =
    replies.find((at) => sizeWith(cutAt(at)) + digestLength <= window * SHARES.target) ??
    (keepsLatest ? latest : messages.length);

  const dropped = charactersOfMessages(
    messages.slice(start, from).filter((message) => 'callId' in message || 'toolCalls' in message),
  );
  if (dropped <= (overflowed ? 0 : window * SHARES.gain)) return undefined;
  return { ...cutAt(from), content: writeDigest(toSteps(messages.slice(0, from)), digestLength) };
}

/** The positions of the request with its plan, of the user's messages, and of the latest feedback. */
function lastingBefore(messages: readonly Message[], end: number): number[] {
  const latestFeedback = messages.findLast((message) => isNews(message) && message.feedback);
  return messages
    .slice(0, end)
    .flatMap((message, at) => (isNews(message) && (!message.feedback || message === latestFeedback) ? [at] : []));
}
