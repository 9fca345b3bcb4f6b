import { exceededBudget } from '../agents/budget.ts';
import type { Session } from '../agents/loop/session.ts';
import { resolveModels } from '../config/models.ts';
import type { Limits } from '../config/settings.ts';
import { createModel } from '../models/client.ts';
import { runLog } from '../store/run-log.ts';
import type { RunRow } from '../store/tables/runs.ts';
import type { Project } from './project.ts';

/** Wires the models and the budgets that the agents of one round share. */
export async function createSession(
  { store, env, settings, scrub }: Project,
  { run, limits, signal }: { run: RunRow; limits: Limits; signal: AbortSignal },
): Promise<Session> {
  const { coder, reviewer, memory } = resolveModels(settings, env);
  return {
    runId: run.id,
    store,
    log: runLog(store, run),
    scrub,
    signal,
    models: {
      coder: createModel(coder, scrub),
      reviewer: createModel(reviewer, scrub),
      memory: createModel(memory, scrub),
    },
    overBudget: async (role) => exceededBudget(role, await store.spans.spending(run.id, run.round), limits),
  };
}
