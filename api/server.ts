import type { Host } from '../graph/project.ts';
import { startWorker } from '../graph/worker.ts';
import type { Repository } from '../workspace/git/repository.ts';
import { createApp } from './app.ts';
import { type Address, type Listening, listen } from './listen.ts';
import { serving } from './served.ts';

export interface ServerOptions extends Address {
  repositories: Repository[];
  token: string;
  concurrency: number;
}

/** The HTTP API and the worker behind it. Closing leaves the runs under way for the next start to resume. */
export async function startServer(host: Host, options: ServerOptions): Promise<Listening> {
  const { repositories, token, concurrency } = options;
  const http = await listen(createApp(serving(host, repositories), token).fetch, options);
  const worker = startWorker(host, { repositoryIds: repositories.map(({ id }) => id), concurrency });
  return {
    url: http.url,
    async close() {
      await Promise.all([http.close(), worker.stop()]);
    },
  };
}
