import { matchesTopic } from './topics.ts';
import type { Subscription } from './types.ts';

export class Subscriptions {
  #byId = new Map<string, Subscription>();

  add(subscription: Subscription): void {
    if (this.#byId.has(subscription.id)) throw new Error(`Subscription ${subscription.id} exists already`);
    this.#byId.set(subscription.id, subscription);
  }

  get(id: string): Subscription {
    const subscription = this.#byId.get(id);
    if (!subscription) throw new Error(`No subscription ${id}`);
    return subscription;
  }

  /** Those that are to be sent an event with this topic. */
  matching(topic: string): Subscription[] {
    return [...this.#byId.values()].filter(({ topics }) => topics.some((pattern) => matchesTopic(pattern, topic)));
  }
}
