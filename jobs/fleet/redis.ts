import { Redis } from 'ioredis';
import { codeOf, Problem, rootMessageOf } from '../../config/problem.ts';

export const KEY_PREFIX = 'burnish';

const RETRY_MS = 500;

export type RedisAddress = ReturnType<typeof redisOptionsIn>;

export function redisOptionsIn(env: NodeJS.ProcessEnv) {
  const url = URL.parse(env.BURNISH_REDIS_URL?.trim() ?? '');
  if (!url || !['redis:', 'rediss:', 'unix:'].includes(url.protocol)) {
    throw new Problem(
      'invalid',
      'BURNISH_REDIS_URL must be the address of Redis or Valkey, such as redis://:PASSWORD@host:6379, rediss://… or unix:///path.',
    );
  }
  if (/%(?![\da-f]{2})/i.test(url.href)) {
    throw new Problem(
      'invalid',
      'BURNISH_REDIS_URL has a bare "%". Percent-encode its password, with %25 for each "%".',
    );
  }
  const address = url.protocol === 'unix:' ? decodeURIComponent(url.pathname) : url.href;
  const { host, port, path, username, password, db, family, tls } = new Redis(address, { lazyConnect: true }).options;
  const login = { username: username || undefined, password: password || undefined };
  return { host, port, path, db, family, tls, ...login, retryStrategy: () => RETRY_MS };
}

const QUIET_MS = 60_000;
/** How ioredis refuses a command while it has no connection. */
const NO_CONNECTION = /^(Stream isn't writeable|Connection is closed|Command timed out)/;

/** Gives a listener that logs a fault once, and again only if it comes back after a quiet minute. */
export function complainer({ host, port, path }: RedisAddress): (error: unknown) => void {
  const heardAt = new Map<string, number>();
  return (error) => {
    const said = rootMessageOf(error);
    const isAway = NO_CONNECTION.test(said) || /^E[A-Z_]+$/.test(codeOf(error) ?? '');
    const fault = isAway ? 'cannot be reached' : `says: ${said.replace(/\.$/, '')}`;
    const now = performance.now();
    for (const [old, at] of heardAt) if (now - at > QUIET_MS) heardAt.delete(old);
    if (!heardAt.has(fault)) console.error(`Redis at ${path ?? `${host}:${port}`} ${fault}. Jobs wait for it.`);
    heardAt.set(fault, now);
  };
}
