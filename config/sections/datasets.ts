export const DATASET_SETTINGS = {};
