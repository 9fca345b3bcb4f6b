import { existsSync } from 'node:fs';
import path from 'node:path';
import { SETTINGS_FILE } from '../../../config/settings-file.ts';
import { writeWhole } from '../../../config/text-file.ts';
import { termsOfCopies, trialsFolder } from '../../../jobs/fleet/mirror/copy-terms.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import { newId } from '../../../store/ids.ts';
import type { Store } from '../../../store/store.ts';
import type { TrialRow } from '../../../store/tables/evals/evals.ts';
import { resolveCommit } from '../../../workspace/git/refs.ts';
import { copyBase } from '../../../workspace/git/setup/copy-base.ts';
import { readOrigin } from '../../../workspace/git/setup/origin.ts';
import type { EvalSetup } from './setup.ts';

/** The repository of a trial, and its run if that has been made. */
export interface TrialRepository {
  id: number;
  path: string;
  runId: string | null;
}

/** The repository whose run can go on or be graded, or else a fresh one. Either has the settings as they are now. */
export async function repositoryFor(setup: EvalSetup, trial: TrialRow, task: EvalTask): Promise<TrialRepository> {
  const copy = (await usableRepository(setup.project.store, trial)) ?? (await createRepository(setup, trial, task));
  await writeWhole(path.join(copy.path, SETTINGS_FILE), JSON.stringify(setup.settings, null, 2));
  return copy;
}

async function usableRepository(store: Store, { repositoryId }: TrialRow): Promise<TrialRepository | undefined> {
  const copy = repositoryId === null ? undefined : await store.trialRepositories.standing(repositoryId);
  if (!copy || !existsSync(copy.path)) return undefined;
  const run = copy.runId === null ? undefined : await store.runs.row(copy.runId);
  return run?.status === 'failed' || run?.status === 'cancelled' ? undefined : copy;
}

async function createRepository(
  { project, source }: EvalSetup,
  trial: TrialRow,
  task: EvalTask,
): Promise<TrialRepository> {
  const { store } = project;
  const { git, root } = source.repository;
  const originId = project.repository.id;
  const trials = await trialsFolder(store);
  const folder = path.join(trials, trial.evalId, newId());

  const copy = {
    commit: await resolveCommit(git, task.base),
    to: folder,
    packs: path.join(trials, trial.evalId, 'packs'),
  };
  const origin = await readOrigin(git, root);
  await store.exclusively(`trial-packs-${originId}`, () => copyBase(origin, copy));

  const terms = await termsOfCopies({ project, source }, origin);
  const id = await store.trialRepositories.add({ ...terms, trialId: trial.id, path: folder, originId });
  return { id, path: folder, runId: null };
}
