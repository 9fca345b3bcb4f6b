export function isSuccess(status: number): boolean {
  return status === 200;
}

/** Whether the same request may fare better later. */
export function isRetryable(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}
