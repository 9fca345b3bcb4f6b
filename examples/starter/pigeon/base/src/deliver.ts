import { backoffMs, type RetryPolicy } from './backoff.ts';
import type { Clock } from './lib/clock.ts';
import { truncate } from './lib/text.ts';
import { sign } from './signature.ts';
import { isRetryable, isSuccess } from './status.ts';
import type { Delivery, Subscription, Transport, WebhookEvent } from './types.ts';

export interface DeliverOptions {
  transport: Transport;
  clock: Clock;
  secret: string;
  retry: RetryPolicy;
}

/** Sends an event to one subscriber, and again while the failure may pass. Never rejects. */
export async function deliver(event: WebhookEvent, to: Subscription, options: DeliverOptions): Promise<Delivery> {
  const { transport, clock, secret, retry } = options;
  const startedAt = clock.now();
  const finish = (attempts: number, error?: string): Delivery => ({
    eventId: event.id,
    topic: event.topic,
    subscriptionId: to.id,
    ok: error === undefined,
    attempts,
    startedAt,
    tookMs: clock.now() - startedAt,
    error,
  });

  for (let attempt = 1; ; attempt++) {
    const body = JSON.stringify({ id: event.id, topic: event.topic, data: event.data });
    const timestamp = clock.now();
    const headers = {
      'content-type': 'application/json',
      'x-pigeon-topic': event.topic,
      'x-pigeon-timestamp': String(timestamp),
      'x-pigeon-signature': sign(secret, timestamp, body),
      'x-pigeon-attempt': String(attempt),
    };

    let error: string;
    try {
      const response = await transport({ url: to.url, headers, body });
      if (isSuccess(response.status)) return finish(attempt);
      error = `HTTP ${response.status}`;
      if (!isRetryable(response.status)) return finish(attempt, error);
    } catch (cause) {
      error = truncate(String(cause), 200);
    }
    if (attempt >= retry.attempts) return finish(attempt, error);
    await clock.sleep(backoffMs(attempt, retry));
  }
}
