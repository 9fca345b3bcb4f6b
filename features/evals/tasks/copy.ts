// A repository that holds a task's base and nothing else, so that no answer can be looked up in it.
import path from 'node:path';
import type { Settings } from '../../../config/settings.ts';
import { checkCommandsOf, requireHomeOutside } from '../../../graph/workspace.ts';
import { termsOfCopies } from '../../../jobs/fleet/mirror/copy-terms.ts';
import { openCopy, type Project } from '../../../jobs/project.ts';
import { holdCopyFolder } from '../../../jobs/recovery/copies.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { RunTerms } from '../../../shapes/spec.ts';
import { resolveCommit } from '../../../workspace/git/refs.ts';
import { BRANCH, copyBase } from '../../../workspace/git/setup/copy-base.ts';
import { readOrigin } from '../../../workspace/git/setup/origin.ts';
import type { FoundTask } from './find.ts';
import { warmUpBuilds } from './warm-up.ts';

type Projects = Pick<FoundTask, 'project' | 'source'>;

export interface TaskCopy {
  workspace: Project;
  /** The task's base, as a full hash. */
  base: string;
  /** A worktree of this name goes with the copy, also after a crash. */
  name: string;
  close(): Promise<void>;
}

/**
 * Each call makes a copy of its own, since work leaves objects in it that commands can read. All copies from one
 * source share their prepared environments, their index and their check results, under `workspace.repository.id`.
 */
export async function openTaskCopy(
  { task, project, source }: FoundTask,
  signal = new AbortController().signal,
): Promise<TaskCopy> {
  await requireHomeOutside(project);
  const { git, root } = source.repository;
  const [base, origin, settings] = await Promise.all([
    resolveCommit(git, task.base),
    readOrigin(git, root),
    settingsOfCopies({ project, source }),
  ]);
  const { name, folder, release } = await holdCopyFolder(project.store);
  try {
    const to = path.join(folder, 'repository');
    const [terms] = await Promise.all([
      termsOfCopies({ project, source }, origin),
      copyBase(origin, { commit: base, to, packs: path.join(folder, 'packs') }),
    ]);
    const isSealed = task.source === 'synth';
    const copy = { ...terms, id: terms.cacheId, root: to, checkout: source.repository, isSealed };
    const workspace = await openCopy(project, copy, settings);
    await warmUpBuilds(workspace, base, signal);
    return { workspace, base, name, close: release };
  } catch (error) {
    await release();
    throw error;
  }
}

export async function withTaskCopy<T>(found: FoundTask, work: (workspace: Project) => Promise<T>): Promise<T> {
  const { workspace, close } = await openTaskCopy(found);
  return work(workspace).finally(close);
}

/** The user's settings, with the checks of the source. */
export async function settingsOfCopies({ project, source }: Projects): Promise<Settings> {
  // A copy has no files checked out from which its checks could be detected.
  const checks = { ...source.settings.checks, ...(await checkCommandsOf(source)) };
  const readablePaths = [...new Set([...project.settings.readablePaths, ...source.settings.readablePaths])];
  return { ...project.settings, checks, readablePaths, target: BRANCH };
}

/** Work on a task must leave nothing for the next try. An MCP server could tell the answer, and could act on the world. */
export function termsOfTask({ knownUntil, runId }: EvalTask, source: Project): RunTerms {
  const recall = { repositoryId: source.repository.id, asOf: knownUntil, exceptRunId: runId };
  return { attended: false, learns: false, mcp: false, recall };
}
