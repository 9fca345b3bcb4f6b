import type { Context } from '../../app/context.ts';
import { hasFleet } from '../../app/health/workers.ts';
import { requireRedis } from '../../app/setup/redis.ts';
import { createToken, revokeToken } from '../../app/tokens.ts';
import { startLocalRedis } from '../fleet/redis.ts';
import { startLocalWorker } from '../fleet/workers.ts';
import { paint, progress } from '../output/terminal.ts';
import { type Crew, type ServeOptions, serveWith } from './serve.ts';

interface FleetOptions extends ServeOptions {
  workers: number;
}

export async function fleet(options: FleetOptions): Promise<undefined> {
  const { env } = process;
  const redis = hasFleet(env) ? undefined : await startLocalRedis(env);
  try {
    if (redis) env.BURNISH_REDIS_URL = redis.url;
    else await requireRedis(env);
    return await serveWith({ ...options, concurrency: 0 }, (server) => startCrew(server, options, redis?.url));
  } finally {
    await redis?.stop();
  }
}

/** `redisUrl` is printed, so it is given only if it is ours, which has no password. */
async function startCrew(
  { url, context }: { url: string; context: Context },
  options: FleetOptions,
  redisUrl?: string,
): Promise<Crew> {
  // Two fleets cannot have one port, and a killed fleet's token is replaced at its next start.
  const name = `fleet-${new URL(url).port || 80}`;
  const { token } = await createToken.run({ name, scopes: ['worker'], replace: true }, context);
  const env = { ...process.env, BURNISH_TOKEN: token };
  const workers = Array.from({ length: options.workers }, (_, index) =>
    startLocalWorker(`worker-${index + 1}`, { ...options, server: url, env }),
  );

  let isLeaving = false;
  for (const worker of workers) {
    void worker.ended.then((how) => isLeaving || progress(paint('yellow', `${worker.name} has ended (${how}).`)));
  }

  function end(signal: NodeJS.Signals): Promise<unknown> {
    isLeaving = true;
    for (const worker of workers) worker.signal(signal);
    return Promise.all(workers.map(({ ended }) => ended));
  }

  const lines = [
    `Workers: ${workers.map(({ name, pid }) => `${name} (pid ${pid})`).join(', ')}`,
    ...(redisUrl ? [`For other commands: export BURNISH_REDIS_URL=${redisUrl}`] : []),
  ];
  return {
    joined: Promise.all(workers.map(({ joined }) => joined)),
    shown: { json: { redisUrl, workers: workers.map(({ name, pid }) => ({ name, pid })) }, text: lines.join('\n') },
    drain: () => end('SIGTERM'),
    async stop() {
      await end('SIGINT');
      await revokeToken.run({ name }, context);
    },
  };
}
