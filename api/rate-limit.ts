import type { MiddlewareHandler } from 'hono';
import { Problem } from '../config/problem.ts';

const MINUTE_MS = 60_000;

/** A bucket that holds a minute's allowance and refills evenly. `take` gives 0, or the seconds until it would. */
export function allowance(perMinute: number): { take(nowMs: number): number } {
  let left = perMinute;
  let countedAt: number | undefined;
  return {
    take(nowMs) {
      left = Math.min(perMinute, left + ((nowMs - (countedAt ?? nowMs)) * perMinute) / MINUTE_MS);
      countedAt = nowMs;
      if (left < 1) return Math.ceil(((1 - left) * 60) / perMinute);
      left--;
      return 0;
    },
  };
}

/** Cancelling ends work, and an episode's steps have limits of their own. */
const UNLIMITED = /^\/v1\/(requests\/[^/]+\/cancel|episodes\/[^/]+\/step)$/;

/** Limits the POSTs that make work, for each token apart. */
export function limitRate(perMinute: number): MiddlewareHandler {
  const allowances = new Map<string, ReturnType<typeof allowance>>();
  function allowanceOf(name: string) {
    const own = allowances.get(name) ?? allowance(perMinute);
    allowances.set(name, own);
    return own;
  }

  return async (c, next) => {
    const makesWork = c.req.method === 'POST' && !UNLIMITED.test(c.req.path);
    const wait = makesWork ? allowanceOf(c.get('caller').name).take(performance.now()) : 0;
    if (wait > 0) {
      throw new Problem(
        'too-many',
        `The limit on POST requests is ${perMinute} a minute for each token. Wait ${wait} s, or start the server with a higher --rate-limit.`,
        { retryAfterSeconds: wait },
      );
    }
    await next();
  };
}
