import type { Clock } from './lib/clock.ts';

type Load = (subscriptionId: string) => Promise<string>;

/** Keeps each subscriber's signing secret for `ttlMs` after it arrives, as the vault is slow. */
export class SecretCache {
  #known = new Map<string, { secret: string; expiresAt: number }>();
  #load: Load;
  #ttlMs: number;
  #clock: Clock;

  constructor(load: Load, ttlMs: number, clock: Clock) {
    this.#load = load;
    this.#ttlMs = ttlMs;
    this.#clock = clock;
  }

  async get(subscriptionId: string): Promise<string> {
    const known = this.#known.get(subscriptionId);
    if (known && this.#clock.now() < known.expiresAt) return known.secret;
    const secret = await this.#load(subscriptionId);
    this.#known.set(subscriptionId, { secret, expiresAt: this.#clock.now() + this.#ttlMs });
    return secret;
  }
}
