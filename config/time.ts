export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

/** A scope for what is known of a failure that may be the machine's doing. */
export const thisHour = (): string => `hour-${Math.floor(Date.now() / HOUR_MS)}`;
