// A rollout that goes as far as the Coder's `finish`, in a copy of the task's base.
import { requireModel } from '../../config/models.ts';
import { briefCoder } from '../../graph/nodes/recall.ts';
import { closeParts, openRollout, type Rollout } from '../../graph/rollout.ts';
import type { OpenWorkspace } from '../../graph/worktrees.ts';
import type { Model } from '../../models/model.ts';
import type { RolloutSpec } from '../../shapes/spec.ts';
import { Worktree } from '../../workspace/worktree.ts';
import { type TaskCopy, termsOfTask } from '../evals/tasks/copy.ts';
import type { FoundTask } from '../evals/tasks/find.ts';

import { withPolicy } from './policy.ts';
import { episodeRecord, type Past } from './record.ts';

interface Options {
  id: string;
  found: FoundTask;
  copy: TaskCopy;
  model?: string;
  past: Past;
  reply: Model['reply'];
  signal: AbortSignal;
}

/** Gives a rollout whose Coder is briefed. The worktree's files go with the copy. */
export async function briefedRollout({ id, found, copy, model, past, reply, signal }: Options) {
  const { task, source, project } = found;
  const { workspace, base, name } = copy;
  const settings = withPolicy({ settings: workspace.settings, env: project.env }, model);
  const spec: RolloutSpec = {
    ...termsOfTask(task, source),
    runId: id,
    round: 1,
    candidate: 1,
    worktree: name,
    prompt: task.prompt,
    base,
    acceptance: [],
    settings,
    limits: settings.limits,
    isRival: false,
    isPublished: false,
  };
  const { record, transcript } = episodeRecord(workspace, spec, past);
  const worktree = await Worktree.at(workspace.repository, workspace.cache.home, name);
  const means = { record, workspace: { ...workspace, settings }, signal };
  // Packages are put in place when a tool first needs them, so an episode that its trainer drops costs little.
  let arrival: Promise<unknown> | undefined;
  const installed = ({ checks }: OpenWorkspace) => {
    arrival ??= checks.provideBehind(checks.arrived());
    return arrival;
  };
  const place = { worktree, installed, fault: new AbortController() };
  const rollout = playedBy(reply, await openRollout(spec, means, place));

  // The briefing is gathered from git while the files are checked out. Only its list of them has to wait.
  const created = worktree.create(base);
  const files = { ...rollout.files, list: () => created.then(rollout.files.list) };
  // No baseline is told: the episodes of one task must all begin alike, whatever has been measured meanwhile.
  const parts = [briefCoder({ ...rollout, files }, []), created.then(() => setUp(rollout))];
  const failed = (await Promise.allSettled(parts)).find((part) => part.status === 'rejected');
  if (!failed) return { rollout, transcript };
  await stopRollout(rollout);
  throw failed.reason;
}

/** Ends all that it has running. */
export async function stopRollout(rollout: Rollout): Promise<void> {
  await closeParts(rollout);
  await rollout.checks.arrived();
}

function playedBy(reply: Model['reply'], rollout: Rollout): Rollout {
  const coder = { ...requireModel(rollout.session.models.coder), reply };
  return { ...rollout, session: { ...rollout.session, models: { coder }, isAlone: true } };
}

async function setUp({ checks, groundwork, cache, repository, signal }: Rollout): Promise<void> {
  const state = await checks.setUpState();
  // One that has never worked must fail the opening, and not be held against the policy.
  if (state === 'untried') await cache.exclusively(`set-up-${repository.id}`, checks.followManifests, { signal });
  // This one reads what the task has changed. Should it fail, the first command runs it again, and says so.
  if (state === 'outdated') checks.provideBehind(groundwork.setUp().catch(() => {})).catch(console.error);
}
