import { isAtOpenAi, type ModelEndpoint } from '../config/models.ts';
import { BrokenReply, NO_MESSAGE, serverError, serverErrorIn, UnfinishedReply } from './errors.ts';
import type { ModelRequest } from './model.ts';
import type { Answer, Protocol, RawReply, Target } from './protocol.ts';
import { createTransport } from './transport.ts';

/** Each library is loaded when a model first needs it. */
const PROTOCOLS = {
  responses: (): Promise<Protocol> => import('./responses/request.ts'),
  chat: (): Promise<Protocol> => import('./chat/request.ts'),
  anthropic: (): Promise<Protocol> => import('./anthropic/request.ts'),
};
/** How long a server may take to end its stream after the reply, so that the connection can be used again. */
const LINGER_MS = 1000;
const AZURE = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;

export function apiOf({ endpoint, quirks }: Target): keyof typeof PROTOCOLS {
  const { provider, api, baseUrl } = endpoint;
  if (provider === 'anthropic') return provider;
  const isUsual = isAtOpenAi(baseUrl) || AZURE.test(new URL(baseUrl).hostname);
  return api ?? (quirks.wantsResponses || (isUsual && !quirks.noResponses) ? 'responses' : 'chat');
}

/** One request to the server, and its whole reply. */
export async function exchange(request: ModelRequest, target: Target, limitMs: number): Promise<RawReply> {
  const api = apiOf(target);
  const { send, read } = await PROTOCOLS[api]();
  const endpoint = api === 'responses' ? forResponses(target.endpoint) : target.endpoint;
  const transport = createTransport(endpoint, { streams: !target.quirks.noStream });

  const limit = new AbortController();
  const giveUp = () => limit.abort(new DOMException('The answer took too long', 'TimeoutError'));
  const timers = [setTimeout(giveUp, limitMs)];
  try {
    const signal = AbortSignal.any([request.signal, limit.signal]);
    const answer = await send({ ...request, signal }, { ...target, endpoint }, transport);
    return await read(eventsOf(answer), {
      onText: (text) => request.onText?.(text),
      onLast: () => timers.push(setTimeout(() => limit.abort(), LINGER_MS)),
      isWhole: transport.wasWhole,
    });
  } catch (error) {
    if (error instanceof UnfinishedReply && transport.wasWhole) throw new Error(NO_MESSAGE);
    // The libraries end a stream without a word when it is aborted.
    throw limit.signal.reason ?? transport.fault ?? error;
  } finally {
    timers.forEach(clearTimeout);
  }
}

async function* eventsOf(answer: Answer): AsyncGenerator<unknown> {
  try {
    for await (const event of Symbol.asyncIterator in answer ? answer : [answer]) {
      const reported = serverErrorIn(event);
      if (reported) throw reported;
      yield event;
    }
  } catch (error) {
    if (error instanceof SyntaxError) throw new BrokenReply('an event is not JSON');
    // Both libraries keep an error that the stream reports in this field.
    throw error instanceof Error && 'error' in error && error.error ? serverError(undefined, error.error) : error;
  }
}

/** Azure serves Responses under one path for all deployments, and takes the deployment for the model. */
function forResponses(endpoint: ModelEndpoint): ModelEndpoint {
  const [, root, name] = /^(.*\/openai)\/deployments\/([^/?]+)/.exec(endpoint.baseUrl) ?? [];
  return name ? { ...endpoint, baseUrl: `${root}/v1`, name } : endpoint;
}
