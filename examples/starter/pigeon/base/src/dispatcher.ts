import type { Config } from './config.ts';
import { deliver } from './deliver.ts';
import type { Clock } from './lib/clock.ts';
import { Emitter } from './lib/emitter.ts';
import { mapPool } from './lib/pool.ts';
import { DeliveryLog } from './log.ts';
import type { SecretCache } from './secrets.ts';
import { Subscriptions } from './subscriptions.ts';
import type { Delivery, Subscription, Transport, WebhookEvent } from './types.ts';

export interface DispatcherOptions {
  config: Config;
  transport: Transport;
  clock: Clock;
  secrets: SecretCache;
}

export class Dispatcher {
  readonly subscriptions = new Subscriptions();
  readonly log = new DeliveryLog();
  readonly events = new Emitter<{ delivered: Delivery; failed: Delivery }>();
  #options: DispatcherOptions;

  constructor(options: DispatcherOptions) {
    this.#options = options;
  }

  /** Delivers an event to everyone who subscribes to its topic. */
  publish(event: WebhookEvent): Promise<Delivery[]> {
    const subscribers = this.subscriptions.matching(event.topic);
    return mapPool(subscribers, this.#options.config.concurrency, (to) => this.#send(event, to));
  }

  async #send(event: WebhookEvent, to: Subscription): Promise<Delivery> {
    const { config, transport, clock, secrets } = this.#options;
    const secret = await secrets.get(to.id);
    const delivery = await deliver(event, to, { transport, clock, secret, retry: config.retry });
    this.log.add(delivery);
    this.events.emit(delivery.ok ? 'delivered' : 'failed', delivery);
    return delivery;
  }
}
