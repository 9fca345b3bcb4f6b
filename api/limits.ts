/** What a server takes on. */
export interface ServerLimits {
  /** The most runs that may wait. */
  maxQueue: number;
  /** The most POST requests a minute. */
  rateLimit: number;
}

export const DEFAULT_LIMITS: ServerLimits = { maxQueue: 1000, rateLimit: 600 };
