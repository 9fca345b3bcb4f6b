import { setTimeout as sleep } from 'node:timers/promises';
import { ProviderFailure } from './failure.ts';

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 8000;
/** A provider that asks for a longer wait is not throttling; the user should hear of it. */
const LONGEST_WAIT_MS = 120_000;
/** About fifty seconds in all. Where one call in ten fails, one in a billion fails this often. */
const PATIENT_RETRIES = 8;
/** Each has already taken minutes. */
const PATIENT_TIMEOUTS = 2;

/** Repeats `call` while its failure may pass, waiting as the provider asks or else twice as long each time. */
export async function withRetries<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
  // Counted apart, so that a busy moment does not use up the one retry of a timeout.
  const used = { timeouts: 0, others: 0 };
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ProviderFailure)) throw error;
      const { retries, retryAfterMs, timedOut } = error.traits;
      const earlier = used[timedOut ? 'timeouts' : 'others']++;
      if (earlier >= retries || (retryAfterMs ?? 0) > LONGEST_WAIT_MS) throw error;
      await sleep(waitBefore(earlier, retryAfterMs), undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** The jitter keeps runs that failed together from coming back together. */
export function waitBefore(retry: number, askedMs: number | undefined, jitter = Math.random()): number {
  if (askedMs !== undefined) return askedMs * (1 + jitter / 10);
  return Math.min(FIRST_WAIT_MS * 2 ** retry, LONGEST_BACKOFF_MS) * (1 + jitter / 2);
}

/** The same failure from a server that has answered before: its URL is right, so the fault is more likely to pass. */
export function withPatience(failure: ProviderFailure): ProviderFailure {
  const { retries, timedOut } = failure.traits;
  if (retries === 0) return failure;
  return new ProviderFailure(failure.message, {
    ...failure.traits,
    retries: timedOut ? PATIENT_TIMEOUTS : PATIENT_RETRIES,
  });
}
