import type { ServerWork } from '../app/server.ts';
import { allowBackground } from '../config/background.ts';
import { createApp } from './app.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { type Address, type Listening, listen } from './listen.ts';

export interface ServerOptions extends Address {
  token: string;
  rateLimit?: number;
}

export interface Server extends Listening {
  /** Takes no new work from now on, breaks a night off, and resolves when the runs under way have stopped. Reads still answer. */
  drain(): Promise<void>;
}

/** The HTTP API and its worker. Closing leaves the runs and the night under way for the next start to resume. */
export async function startServer(
  { context, worker, start, stop }: ServerWork,
  options: ServerOptions,
): Promise<Server> {
  const { token, rateLimit = DEFAULT_LIMITS.rateLimit } = options;
  allowBackground();
  const app = createApp(context, { token, rateLimit, isDraining: () => worker.draining.aborted });
  const http = await listen(app.fetch, options);
  // After an upgrade this can outlast a health probe's patience, so the port is open meanwhile.
  await start();
  return {
    url: http.url,
    drain: worker.drain,
    async close() {
      await Promise.all([stop(), http.close()]);
    },
  };
}
