import { Redis } from 'ioredis';
import { messageOf, Problem } from '../../config/problem.ts';
import { redisOptionsIn } from '../../jobs/fleet/redis.ts';
import type { Diagnosis } from './finding.ts';

const ANSWER_MS = 5000;

/** Refuses a server that a fleet cannot use. */
export async function requireRedis(env: NodeJS.ProcessEnv): Promise<Diagnosis> {
  const { place, info } = await askRedis(env);
  const field = (name: string) => new RegExp(`^${name}:(.*?)\\r?$`, 'm').exec(info)?.[1];
  // Valkey gives a `redis_version` too, for old clients.
  const [valkey, redis = '0'] = [field('valkey_version'), field('redis_version')];
  const server = `${valkey ? `Valkey ${valkey}` : `Redis ${redis}`} at ${place}`;
  if (Number.parseInt(redis, 10) < 5) throw new Problem('unavailable', `${server} is too old. Install 6.2 or later.`);
  if (field('cluster_enabled') === '1')
    throw new Problem('unavailable', `${server} is part of a cluster. Give BURNISH_REDIS_URL a single server.`);
  if (field('role') === 'slave')
    throw new Problem('unavailable', `${server} is a replica. Give BURNISH_REDIS_URL its primary.`);

  const policy = field('maxmemory_policy') ?? 'noeviction';
  if (policy === 'noeviction') return server;
  return {
    warning: `${server} may drop jobs and their locks when it is full (${policy}). Set its maxmemory-policy to noeviction.`,
  };
}

/** `place` is where it is, without the password. */
async function askRedis(env: NodeJS.ProcessEnv): Promise<{ place: string; info: string }> {
  const options = redisOptionsIn(env);
  const place = options.path ?? `${options.host}:${options.port}`;
  const once = { lazyConnect: true, retryStrategy: () => null, connectTimeout: ANSWER_MS, commandTimeout: ANSWER_MS };
  const client = new Redis({ ...options, ...once });
  // The reason comes as an event, and the call fails only with "Connection is closed".
  let reason: unknown;
  client.on('error', (error) => {
    reason ??= error;
  });
  try {
    await client.connect();
    return { place, info: await client.info() };
  } catch (error) {
    const why = messageOf(reason ?? error);
    throw new Problem('unavailable', `Cannot use ${place} (${why}). Start it, or correct BURNISH_REDIS_URL.`);
  } finally {
    client.disconnect();
  }
}
