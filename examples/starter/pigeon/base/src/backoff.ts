export interface RetryPolicy {
  /** The first one included. */
  attempts: number;
  baseMs: number;
  /** The longest wait between two attempts. */
  maxMs: number;
}

/** How long to wait after the attempt with this number has failed. The first is number 1. */
export function backoffMs(attempt: number, policy: RetryPolicy): number {
  return policy.baseMs * 2 ** (attempt - 1);
}
