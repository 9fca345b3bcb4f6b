import { exceededBudget } from '../agents/budget.ts';
import type { Session } from '../agents/loop/session.ts';
import { type ProjectFiles, projectFiles } from '../agents/tools/project-files.ts';
import { resolveModels } from '../config/models.ts';
import type { Limits } from '../config/settings.ts';
import { type Memory, openMemory } from '../memory/memory.ts';
import { createModel } from '../models/client.ts';
import { runLog } from '../store/run-log.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { type Checks, createChecks } from '../workspace/checks/checks.ts';
import { createShell, requireSandboxSetting, type Shell } from '../workspace/shell/shell.ts';
import type { Worktree } from '../workspace/worktree.ts';
import { checkCommandsOf, type Project } from './project.ts';

/** The parts of one round of one run, wired together. Every node gets this, and reads the run's state from the store. */
export interface RunContext extends Project, Session {
  round: number;
  limits: Limits;
  worktree: Worktree;
  files: ProjectFiles;
  memory: Memory;
  shell: Shell;
  checks: Checks;
}

const MANY_FILES = 200;

export async function createContext(
  project: Project,
  { run, worktree, signal }: { run: RunRow; worktree: Worktree; signal: AbortSignal },
): Promise<RunContext> {
  const { store, env, settings, scrub, isHidden } = project;
  requireSandboxSetting(settings);
  const { coder, reviewer, memory } = resolveModels(settings, env);
  const limits = { ...settings.limits, ...run.limits };
  const log = runLog(store, run);
  const shell = createShell({ cwd: worktree.root, env, timeoutSeconds: limits.commandSeconds, signal, scrub });

  // The few files of an attempt are indexed at once, and are not worth an event.
  const reportIndexing = async (done: number, total: number) => {
    if (total >= MANY_FILES) await log.event({ type: 'indexing', done, total }).catch(console.error);
  };

  return {
    ...project,
    runId: run.id,
    round: run.round,
    limits,
    signal,
    log,
    worktree,
    shell,
    memory: await openMemory({ ...project, signal, onProgress: (done, total) => void reportIndexing(done, total) }),
    files: projectFiles({ worktree, isHidden, signal }),
    checks: createChecks({ commands: await checkCommandsOf(project), worktree, shell, log }),
    models: {
      coder: createModel(coder, scrub),
      reviewer: createModel(reviewer, scrub),
      memory: createModel(memory, scrub),
    },
    overBudget: async (role) => exceededBudget(role, await store.spans.spending(run.id, run.round), limits),
  };
}
