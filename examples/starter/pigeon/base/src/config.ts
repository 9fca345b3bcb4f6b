import type { RetryPolicy } from './backoff.ts';
import { parseDuration } from './lib/duration.ts';

export interface Config {
  retry: RetryPolicy;
  /** How many subscribers are sent an event at once. */
  concurrency: number;
}

type Environment = Record<string, string | undefined>;

export function loadConfig(env: Environment): Config {
  return {
    retry: {
      attempts: positiveInteger(env, 'PIGEON_ATTEMPTS', 3),
      baseMs: parseDuration(env.PIGEON_RETRY_BASE ?? '1s'),
      maxMs: parseDuration(env.PIGEON_RETRY_MAX ?? '1m'),
    },
    concurrency: positiveInteger(env, 'PIGEON_CONCURRENCY', 4),
  };
}

function positiveInteger(env: Environment, name: string, fallback: number): number {
  const value = Number(env[name] ?? fallback);
  if (!Number.isInteger(value) || value < 1) throw new Error(`${name} must be a positive integer`);
  return value;
}
