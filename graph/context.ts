import type { Session } from '../agents/loop/session.ts';
import { type ProjectFiles, projectFiles } from '../agents/tools/project-files.ts';
import type { Limits } from '../config/settings.ts';
import { type Memory, openMemory } from '../memory/memory.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { type Checks, createChecks } from '../workspace/checks/checks.ts';
import { createShell, requireSandboxSetting, type Shell } from '../workspace/shell/shell.ts';
import type { Worktree } from '../workspace/worktree.ts';
import { checkCommandsOf, type Project } from './project.ts';
import { createSession } from './session.ts';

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
  const { env, settings, scrub, isHidden } = project;
  requireSandboxSetting(settings);
  const limits = { ...settings.limits, ...run.limits };
  const session = await createSession(project, { run, limits, signal });
  const { log } = session;
  const shell = createShell({ cwd: worktree.root, env, timeoutSeconds: limits.commandSeconds, signal, scrub });

  // The few files of an attempt are indexed at once, and are not worth an event.
  const reportIndexing = async (done: number, total: number) => {
    if (total >= MANY_FILES) await log.event({ type: 'indexing', done, total }).catch(console.error);
  };

  return {
    ...project,
    ...session,
    round: run.round,
    limits,
    worktree,
    shell,
    memory: await openMemory({ ...project, signal, onProgress: (done, total) => void reportIndexing(done, total) }),
    files: projectFiles({ worktree, isHidden, signal }),
    checks: createChecks({
      commands: await checkCommandsOf(project),
      quick: settings.checks?.quick,
      worktree,
      shell,
      log,
    }),
  };
}
