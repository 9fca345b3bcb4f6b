import type { Clock } from './lib/clock.ts';

/** Allows each key `limit` requests in any `windowMs`. */
export class RateLimiter {
  #times = new Map<string, number[]>();
  #limit: number;
  #windowMs: number;
  #clock: Clock;

  constructor(limit: number, windowMs: number, clock: Clock) {
    this.#limit = limit;
    this.#windowMs = windowMs;
    this.#clock = clock;
  }

  allow(key: string): boolean {
    const now = this.#clock.now();
    const recent = (this.#times.get(key) ?? []).filter((time) => now - time <= this.#windowMs);
    recent.push(now);
    this.#times.set(key, recent);
    return recent.length <= this.#limit;
  }
}
