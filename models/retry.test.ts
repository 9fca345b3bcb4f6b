import { describe, expect, it, vi } from 'vitest';
import { ProviderFailure } from './failure.ts';
import { waitBefore, withRetries } from './retry.ts';

describe('a failing call', () => {
  it.each([
    ['as often as its failure allows', new ProviderFailure('busy', { retries: 2, retryAfterMs: 0 }), 3],
    ['once when the failure will not pass', new ProviderFailure('spent'), 1],
    ['once when the wait would be an hour', new ProviderFailure('busy', { retries: 4, retryAfterMs: 3_600_000 }), 1],
    ["once when the fault is not the provider's", new TypeError('bug'), 1],
  ])('is made %s', async (_, error, times) => {
    const call = vi.fn().mockRejectedValue(error);
    await expect(withRetries(call, new AbortController().signal)).rejects.toBe(error);
    expect(call).toHaveBeenCalledTimes(times);
  });

  it("keeps a timeout's retry, however busy the server was before", async () => {
    const call = vi
      .fn()
      .mockRejectedValueOnce(new ProviderFailure('busy', { retries: 4, retryAfterMs: 0 }))
      .mockRejectedValueOnce(new ProviderFailure('slow', { retries: 1, retryAfterMs: 0, timedOut: true }))
      .mockResolvedValue('done');
    expect(await withRetries(call, new AbortController().signal)).toBe('done');
  });

  it('waits twice as long each time up to a limit, and never less than it was asked to', () => {
    expect([0, 1, 4, 7].map((retry) => waitBefore(retry, undefined, 0))).toEqual([500, 1000, 8000, 8000]);
    expect([waitBefore(0, undefined, 1), waitBefore(5, 2000, 0), waitBefore(5, 2000, 1)]).toEqual([750, 2000, 2200]);
  });

  it('stops waiting when the run is stopped, and gives its reason', async () => {
    const controller = new AbortController();
    const call = vi.fn().mockRejectedValue(new ProviderFailure('busy', { retries: 4, retryAfterMs: 100_000 }));
    setImmediate(() => controller.abort(new Error('Cancelled')));
    await expect(withRetries(call, controller.signal)).rejects.toThrow('Cancelled');
    expect(call).toHaveBeenCalledTimes(1);
  });
});
