export interface WebhookEvent {
  id: string;
  /** Segments joined by dots, such as `order.paid`. */
  topic: string;
  data: unknown;
}

export interface Subscription {
  id: string;
  url: string;
  /** Patterns for `matchesTopic`. */
  topics: string[];
}

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface HttpResponse {
  status: number;
  /** The names are in whatever case the receiver sent. */
  headers?: Record<string, string>;
}

/** Rejects when the receiver cannot be reached. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;

/** What became of one event at one subscriber, after all attempts. */
export interface Delivery {
  eventId: string;
  topic: string;
  subscriptionId: string;
  ok: boolean;
  attempts: number;
  startedAt: number;
  tookMs: number;
  error?: string;
}
