import type { Settings } from '../../../config/settings.ts';
import { requireHomeOutside } from '../../../graph/workspace.ts';
import { hasFleet } from '../../../jobs/fleet/ask.ts';
import { isolationFor } from '../../../jobs/fleet/means.ts';
import { requireSameModels } from '../../../jobs/fleet/model-variables.ts';
import type { Project } from '../../../jobs/project.ts';
import type { Arm, Eval } from '../../../shapes/evals/eval.ts';
import { BRANCH } from '../../../workspace/git/setup/copy-base.ts';
import { settingsOfCopies } from '../tasks/copy.ts';
import { coderIn, settingsFor } from './arm.ts';

/** What all the trials of an eval run with. */
export interface EvalSetup extends Pick<Eval, 'model' | 'profile'> {
  /** The user's. */
  project: Project;
  /** The one whose git holds the tasks' commits. */
  source: Project;
  settings: Settings;
  arm: Arm;
  isSandboxed: boolean;
}

/** Refuses an arm that could not run, before anything is stored. */
export async function setUpEval(project: Project, source: Project, arm: Arm): Promise<EvalSetup> {
  await requireHomeOutside(project);
  const laid = settingsFor(arm, { ...project, settings: await settingsOfCopies({ project, source }) });
  const settings = { ...laid, target: BRANCH, limits: { ...laid.limits, dailyCostUsd: Number.MAX_SAFE_INTEGER } };
  const isSandboxed = (await isolationFor({ ...project, settings }, 'run')) === 'sandbox';
  const isOnFleet = await hasFleet(project);
  // The settings now name every model.
  if (isOnFleet) await requireSameModels({ ...project, env: { ...project.env, BURNISH_MODEL: undefined } });
  const coder = coderIn(settings, project.env, { isOnFleet });
  return { project, source, settings, arm, isSandboxed, ...coder };
}
