import { z } from 'zod';
import { createClient } from '../api/client/client.ts';
import { closedObject, validate } from '../config/validation.ts';
import type { ConnectOptions, Runs } from './burnish.ts';

const Connecting = closedObject({ url: z.string(), token: z.string().optional(), repo: z.string().optional() });

export function remoteRuns(options: ConnectOptions): Runs {
  const { url, token = process.env.BURNISH_TOKEN, repo } = validate(Connecting, options, 'Invalid options');
  const client = createClient({ url, token });

  return {
    submit: (request, sending) =>
      client.submit({ repo, ...(typeof request === 'string' ? { prompt: request } : request) }, sending),
    get: client.run,
    async wait(id) {
      for await (const _ of client.follow(id));
      return client.run(id);
    },
    events: client.follow,
    message: (id, message, sending) =>
      client.send(id, typeof message === 'string' ? { text: message } : message, sending),
    cancel: client.cancel,
  };
}
