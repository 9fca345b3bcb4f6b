// A repository that holds a task's base and nothing else, so that no answer can be looked up in it.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { packageFile } from '../../../config/package-file.ts';
import type { Settings } from '../../../config/settings.ts';
import { checkCommandsOf, requireHomeOutside } from '../../../graph/workspace.ts';
import { openCopy, type Project } from '../../../jobs/project.ts';
import { holdCopyFolder } from '../../../jobs/recovery/copies.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { RunTerms } from '../../../shapes/spec.ts';
import type { Store } from '../../../store/store.ts';
import { stands } from '../../../workspace/git/identity/sighting.ts';
import { resolveCommit } from '../../../workspace/git/refs.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import { type Origin, readOrigin } from '../../../workspace/git/setup/origin.ts';
import { BRANCH, copyBase } from './copy-base.ts';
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

export async function trialsFolder(store: Store): Promise<string> {
  return path.join(await realpath(store.home), 'trials');
}

/** Under which id copies keep their caches, and what their commands must not read. `origin` is the source's. */
export async function termsOfCopies({ project, source }: Projects, origin: Origin) {
  const { store, repository } = project;
  const own = project === source ? [] : await foldersOf(repository, await readOrigin(repository.git, repository.root));
  const caches = path.join(await trialsFolder(store), `caches-${repository.id}-${source.repository.id}`);
  const hidden = [
    ...own,
    ...(await foldersOf(source.repository, origin)),
    ...(await store.repositories.checkoutsOf(repository.id)).filter(stands).map((checkout) => checkout.path),
    packageFile('examples', 'starter'),
    packageFile('.git'),
  ];
  return { cacheId: await store.repositories.idOf(caches, repository.id), hidden: [...new Set(hidden)] };
}

/** Every place on this machine that git knows to hold the repository's files or objects. */
async function foldersOf({ git, root }: Repository, { commonDir, objectFolders }: Origin): Promise<string[]> {
  const [listing, urls = ''] = await Promise.all([
    git.text(['worktree', 'list', '--porcelain']),
    git.probe(['config', '--get-regexp', '^remote\\..*\\.url$']),
  ]);
  const worktrees = listing.match(/(?<=^worktree ).*/gm) ?? [];
  const localRemotes = [...urls.matchAll(/^\S+ (?:file:\/\/)?([/.].*)$/gm)].map(([, url = '']) =>
    path.resolve(root, url),
  );
  const folders = [root, commonDir, ...objectFolders, ...worktrees, ...localRemotes];
  return folders.filter((folder) => existsSync(folder));
}
