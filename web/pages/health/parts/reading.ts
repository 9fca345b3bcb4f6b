/** How often a view asks again while it is visible. */
export const EVERY_MS = 15_000;
