export const OUTCOME_SETTINGS = {};
