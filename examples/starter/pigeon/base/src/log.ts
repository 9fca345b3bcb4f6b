import type { Delivery } from './types.ts';

export interface Page {
  items: Delivery[];
  /** Opaque. Pass it back for the next page; undefined on the last one. */
  cursor?: string;
}

export class DeliveryLog {
  #deliveries: Delivery[] = [];

  /** A delivery is added when it ends, so a slow one comes after others that started later. */
  add(delivery: Delivery): void {
    this.#deliveries.push(delivery);
  }

  /** Up to `size` deliveries, the latest to start first. */
  page(size: number, cursor?: string): Page {
    const before = cursor === undefined ? Number.POSITIVE_INFINITY : Number(cursor);
    const rest = this.#deliveries
      .filter(({ startedAt }) => startedAt < before)
      .sort((a, b) => b.startedAt - a.startedAt);
    const items = rest.slice(0, size);
    return { items, cursor: rest.length > size ? String(items[size - 1].startedAt) : undefined };
  }
}
