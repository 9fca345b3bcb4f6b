import { z } from 'zod';
import { DEFAULT_LIMITS } from '../api/limits.ts';
import { BriefRequest, brief } from '../app/code/brief.ts';
import { ReviewRequest, reviewChange } from '../app/code/review.ts';
import { searchCode } from '../app/code/search.ts';
import { confined, openCheckout } from '../app/context.ts';
import { writeDataset } from '../app/learning/datasets.ts';
import { resolveHome } from '../config/home.ts';
import { ensureToken } from '../config/secrets/token.ts';
import { closedObject, validate } from '../config/validation.ts';
import { findCheckout } from '../workspace/git/repository.ts';
import type { Burnish, OpenOptions } from './burnish.ts';
import { createLifetime } from './lifetime.ts';
import { localRuns } from './local-runs.ts';
import { publicPart } from './runs.ts';

const Opening = closedObject({
  repo: z.string().default('.'),
  env: z.record(z.string(), z.string().optional()).optional(),
  concurrency: z.int().min(1).max(256).default(2),
});
const Destination = z.looseObject({ out: z.string({ error: 'is missing. Name the file to write.' }).min(1) });
const Serving = closedObject({
  port: z.int().min(0).max(65_535).default(7878),
  host: z.string().min(1).default('127.0.0.1'),
  nightly: z.boolean().default(true),
});

export async function openLocal(options: OpenOptions): Promise<Burnish> {
  // `process.env` itself is a likely value, and is not the plain object that the schema wants.
  const { repo, concurrency, env: overrides } = validate(Opening, withPlainEnv(options), 'Invalid options');
  const root = await findCheckout(repo);
  const env = { ...process.env, ...overrides };
  const data = await openCheckout(async () => root, env);
  const context = await confined(data.context).catch((error: unknown) => {
    data.close();
    throw error;
  });
  const lifetime = createLifetime(data.close);
  const { during, closing } = lifetime;

  return {
    ...publicPart(localRuns(context, lifetime, concurrency)),

    review: (change) =>
      during(async () => (await reviewChange.run(validate(ReviewRequest, change, 'Invalid change'), context)).findings),

    search: (query, more) =>
      during(() => searchCode.run(validate(searchCode.input, { ...more, query }, 'Invalid search'), context)),

    brief: (request, more) =>
      during(() => brief.run(validate(BriefRequest, { ...more, request }, 'Invalid brief'), context)),

    export: (request) =>
      during(async () => {
        validate(Destination, request, 'The export');
        const { file, card, rows, warnings } = await writeDataset.run(request, { ...context, signal: closing });
        return { file, card, rows, warnings };
      }),

    serve: (more = {}) =>
      during(async () => {
        const { host: hostname, port, nightly } = validate(Serving, more, 'Invalid options');
        const { token } = await ensureToken(resolveHome(env), env);
        const [{ prepareServer }, { startServer }] = await Promise.all([
          import('../app/server.ts'),
          import('../api/server.ts'),
        ]);
        const work = await prepareServer.run({ ...DEFAULT_LIMITS, roots: [root], concurrency, nightly }, context);
        const server = await startServer(work, { hostname, port, token });
        return { url: server.url, token, drain: server.drain, close: lifetime.own(server.close) };
      }),

    close: lifetime.close,
  };
}

function withPlainEnv(options: OpenOptions): OpenOptions {
  return options?.env ? { ...options, env: { ...options.env } } : options;
}
