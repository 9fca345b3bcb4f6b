import { plural } from './lib/text.ts';
import type { Delivery } from './types.ts';

/** One line for the end of the day. */
export function summary(deliveries: Delivery[]): string {
  const failed = deliveries.filter(({ ok }) => !ok).length;
  const attempts = deliveries.reduce((total, delivery) => total + delivery.attempts, 0);
  return `${plural(deliveries.length, 'delivery')} in ${plural(attempts, 'attempt')}, ${failed} failed`;
}
