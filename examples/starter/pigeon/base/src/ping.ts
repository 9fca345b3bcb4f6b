import type { Clock } from './lib/clock.ts';
import { sign } from './signature.ts';
import { isSuccess } from './status.ts';
import type { Subscription, Transport } from './types.ts';

export interface PingOptions {
  transport: Transport;
  clock: Clock;
  secret: string;
}

/** Sends one test event, and tells whether the subscriber took it. */
export async function ping(to: Subscription, { transport, clock, secret }: PingOptions): Promise<boolean> {
  const now = clock.now();
  const body = JSON.stringify({ id: `ping-${now}`, topic: 'pigeon.ping', data: null });
  const headers = {
    'content-type': 'application/json',
    'x-pigeon-topic': 'pigeon.ping',
    'x-pigeon-timestamp': String(now),
    'x-pigeon-signature': sign(secret, now, body),
  };
  try {
    return isSuccess((await transport({ url: to.url, headers, body })).status);
  } catch {
    return false;
  }
}
