import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { closedObject, validate } from '../../config/validation.ts';
import type { Run } from '../../shapes/run.ts';
import type { Span } from '../../shapes/span.ts';
import type { ConnectOptions, FollowOptions, Runs, SendOptions } from '../burnish.ts';
import { type FullRuns, publicPart } from '../runs.ts';
import { type ClientOptions, connect } from './connection.ts';
import { eventsOf } from './events.ts';

/** A Burnish server, over HTTP. Whatever it refuses, and a server out of reach, is thrown as a `Problem`. */
export interface Client extends FullRuns {
  readonly url: string;
  /** Any other route. With a body, it is a POST. */
  json<T>(route: string, body?: object): Promise<T>;
  text(route: string): Promise<string>;
}

/** `repo` is a served checkout's path or folder name. */
export function createClient({ repo, ...options }: ClientOptions & { repo?: string }): Client {
  const connection = connect(options);
  const { url, call, json } = connection;
  const routeOf = (id: string) => `/v1/requests/${encodeURIComponent(id)}`;
  const get = (id: string) => json<Run>(routeOf(id));
  const events = (id: string, from: FollowOptions = {}) => eventsOf(connection, routeOf(id), from);
  /** Under a key it takes effect once, however often it has to be sent. */
  const post = (route: string, body: object, { idempotencyKey = randomUUID() }: SendOptions = {}) =>
    json<Run>(route, { body, headers: { 'idempotency-key': idempotencyKey } });

  return {
    url,
    submit: (request, sending) =>
      post('/v1/requests', { repo, ...(typeof request === 'string' ? { prompt: request } : request) }, sending),
    message: (id, message, sending) =>
      post(`${routeOf(id)}/messages`, typeof message === 'string' ? { text: message } : message, sending),
    cancel: (id) => json(`${routeOf(id)}/cancel`, { body: {} }),
    verdict: (id, verdict) => json(`${routeOf(id)}/verdict`, { body: verdict ?? {}, once: true }),
    get,
    events,
    watch: events,
    async wait(id) {
      for await (const _ of events(id));
      return get(id);
    },
    list: (limit) => json(`/v1/requests?${new URLSearchParams({ ...(repo && { repo }), limit: String(limit) })}`),
    overview: (id) => json(`${routeOf(id)}/overview`),
    diff: (id) => call(`${routeOf(id)}/diff`, async (response) => Buffer.from(await response.arrayBuffer())),
    trace: async (id) => (await json<{ spans: Span[] }>(`${routeOf(id)}/trace`)).spans,
    json: (route, body) => json(route, { body, once: body !== undefined }),
    text: (route) => call(route, (response) => response.text()),
  };
}

const Connecting = closedObject({ url: z.string(), token: z.string().optional(), repo: z.string().optional() });

export function connectRuns(options: ConnectOptions): Runs {
  const { url, token = process.env.BURNISH_TOKEN, repo } = validate(Connecting, options, 'Invalid options');
  return publicPart(createClient({ url, token, repo }));
}
