export const NIGHTLY_SETTINGS = {};
