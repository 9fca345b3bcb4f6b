import type { ModelEndpoint } from '../config/models.ts';
import type { Scrub } from '../config/secrets/scrub.ts';
import * as anthropicReply from './anthropic/reply.ts';
import * as anthropicRequest from './anthropic/request.ts';
import { explainFailure } from './failure.ts';
import { Refusal, UnfinishedReply } from './http/errors.ts';
import { post, TIMEOUTS, type Timeouts } from './http/post.ts';
import { messageFrom, usageOf } from './messages.ts';
import type { Model, ModelReply, ModelRequest } from './model.ts';
import * as openAiReply from './openai/reply.ts';
import * as openAiRequest from './openai/request.ts';
import { costOf } from './prices.ts';
import type { Protocol, RawReply } from './protocol.ts';
import { adapt, type Quirks } from './quirks.ts';
import { withPatience } from './retry.ts';
import { traced } from './telemetry.ts';

const PROTOCOLS: Record<ModelEndpoint['provider'], Protocol> = {
  openai: { path: '/chat/completions', ...openAiRequest, ...openAiReply },
  anthropic: {
    path: '/v1/messages',
    headers: { 'anthropic-version': '2023-06-01' },
    ...anthropicRequest,
    ...anthropicReply,
  },
};

/** A server that leaves this many streams unfinished, and has finished none, is asked for whole replies. */
const MOST_UNFINISHED = 2;

/** What this process has learned of a model's server. It outlasts the run that learned it. */
interface Server {
  quirks: Quirks;
  hasAnswered: boolean;
  unfinished: number;
}
const servers = new Map<string, Server>();

export function createModel(endpoint: ModelEndpoint, scrub: Scrub, timeouts: Timeouts = TIMEOUTS): Model {
  const key = `${endpoint.provider} ${endpoint.baseUrl} ${endpoint.name}`;
  const server = servers.get(key) ?? { quirks: {}, hasAnswered: false, unfinished: 0 };
  servers.set(key, server);
  /** Not the server's to remember: what it refused may be one conversation's stale signature. */
  let noEcho = false;

  async function askAdapting(request: ModelRequest, quirks: Quirks): Promise<RawReply> {
    try {
      const reply = await ask(request, endpoint, quirks, timeouts);
      // A quirk is believed only once it has got an answer.
      server.quirks = { ...server.quirks, ...quirks, noEcho: false };
      server.hasAnswered = true;
      noEcho = quirks.noEcho ?? false;
      return reply;
    } catch (error) {
      if (error instanceof UnfinishedReply) server.unfinished++;
      const adapted = error instanceof Refusal && adapt(quirks, error);
      if (!adapted) throw error;
      return askAdapting(request, adapted);
    }
  }

  async function reply(request: ModelRequest): Promise<ModelReply> {
    const neverFinishes = !server.hasAnswered && server.unfinished >= MOST_UNFINISHED;
    const quirks = { ...server.quirks, noEcho, ...(neverFinishes && { noStream: true }) };
    const raw = await askAdapting(request, quirks).catch((error: unknown) => {
      request.signal.throwIfAborted();
      const failure = explainFailure(error, endpoint, scrub);
      throw server.hasAnswered ? withPatience(failure) : failure;
    });
    const usage = usageOf(raw, request);
    return { message: messageFrom(raw, request.messages, endpoint), usage, costUsd: await costOf(endpoint, usage) };
  }

  return { endpoint, reply: (request) => traced(endpoint, request, () => reply(request)) };
}

function ask(request: ModelRequest, endpoint: ModelEndpoint, quirks: Quirks, timeouts: Timeouts): Promise<RawReply> {
  const { path, headers, credentials, body, readBody, readEvents } = PROTOCOLS[endpoint.provider];
  const { signal, onText } = request;
  const url = new URL(endpoint.baseUrl);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  const sent = { url, headers, credentials: credentials(endpoint), body: body(request, endpoint, quirks) };

  return post({ ...sent, signal, timeouts }, async (answer) => {
    if ('events' in answer) return readEvents(answer.events, onText);
    const reply = readBody(answer.body);
    if (reply.text) onText?.(reply.text);
    return reply;
  });
}
