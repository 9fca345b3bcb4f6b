import { resolveModels } from '../config/models.ts';
import { Problem } from '../config/problem.ts';
import { loadSettings } from '../config/settings-file.ts';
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
  const worker = startWorker(host, { repositoryIds: runnable(host, repositories), concurrency });
  return {
    url: http.url,
    async close() {
      await Promise.all([http.close(), worker.stop()]);
    },
  };
}

/** A server started without its model or key leaves that repository's queue alone, rather than fail every run in it. */
function runnable({ env }: Host, repositories: Repository[]): () => Promise<number[]> {
  const ready = new Set<number>();
  return async () => {
    for (const { id, root } of repositories.filter((repository) => !ready.has(repository.id))) {
      try {
        resolveModels(await loadSettings(root), env);
        ready.add(id);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
    }
    return [...ready];
  };
}
