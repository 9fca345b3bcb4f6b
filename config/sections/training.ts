export const TRAINING_SETTINGS = {};
