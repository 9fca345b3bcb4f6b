// After a change to any of these, `npm run migration` writes the SQL that brings existing databases along.

export * from './schema/batches.ts';
export * from './schema/caches.ts';
export * from './schema/checkouts.ts';
export * from './schema/datasets.ts';
export * from './schema/deliveries.ts';
export * from './schema/evals.ts';
export * from './schema/experiments.ts';
export * from './schema/fleet.ts';
export * from './schema/learning.ts';
export * from './schema/proposals.ts';
export * from './schema/runs.ts';
export * from './schema/scores.ts';
export * from './schema/suites.ts';
export * from './schema/tokens.ts';
export * from './schema/triage.ts';
