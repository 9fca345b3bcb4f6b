import { setTimeout as sleep } from 'node:timers/promises';
import { ProviderFailure } from './failure.ts';

const FIRST_WAIT_MS = 500;
/** A provider that asks for a longer wait is not throttling; the user should hear of it. */
const LONGEST_WAIT_MS = 120_000;

/** Repeats `call` while its failure may pass, waiting as the provider asks or else twice as long each time. */
export async function withRetries<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ProviderFailure) || retries >= error.traits.retries) throw error;
      const wait = error.traits.retryAfterMs ?? FIRST_WAIT_MS * 2 ** retries * (1 + Math.random() / 2);
      if (wait > LONGEST_WAIT_MS) throw error;
      await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}
