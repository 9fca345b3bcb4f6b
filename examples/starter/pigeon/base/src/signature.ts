import { createHmac } from 'node:crypto';
import { headerOf } from './lib/headers.ts';
import type { HttpRequest } from './types.ts';

export function sign(secret: string, timestamp: number, body: string): string {
  return createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
}

/** For the tests of receivers: whether a request was signed with this secret. */
export function isSignedWith(secret: string, { headers, body }: HttpRequest): boolean {
  const timestamp = Number(headerOf(headers, 'x-pigeon-timestamp'));
  return headerOf(headers, 'x-pigeon-signature') === sign(secret, timestamp, body);
}
