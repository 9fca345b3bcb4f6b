// What must be in place before a run is stored.
import path from 'node:path';
import { outsideAgentOf } from '../../agents/outside/agent.ts';
import { chooseModels } from '../../agents/profiles/profiles.ts';
import { messageOf, Problem } from '../../config/problem.ts';
import { checkCommandsOf, requireHomeOutside } from '../../graph/workspace.ts';
import { hasFleet } from '../../jobs/fleet/ask.ts';
import { requireSameModels } from '../../jobs/fleet/model-variables.ts';
import type { Project } from '../../jobs/project.ts';
import type { AcceptanceFile } from '../../shapes/run.ts';
import { fetchTarget, findCommit, findDefaultTarget, resolveCommit } from '../../workspace/git/refs.ts';
import { describeLeaks, leaksIn } from '../../workspace/leaks.ts';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';

export async function requireRunnable(project: Project): Promise<void> {
  // Workers have keys and a sandbox of their own, and say if they lack any.
  if (await hasFleet(project)) await requireSameModels(project);
  else requireAgents(project);
  await requireHomeOutside(project);
}

/** What the settings ask of this process: its models and keys, the sandbox, and any outside Coder's program. */
export function requireAgents(project: Pick<Project, 'settings' | 'env' | 'repository'>): void {
  chooseModels(project.settings, project.env);
  chooseIsolation(project.settings, project.env);
  outsideAgentOf(project);
}

/** A target's tip is provisional: it is fetched and read again when the run starts. */
export async function startingPoint(project: Project, ref?: string): Promise<{ base: string; target: string | null }> {
  const { repository, settings } = project;
  const { git } = repository;
  if (ref) return { base: await resolveCommit(git, ref), target: null };

  const { target, tip } = settings.target ? { target: settings.target, tip: undefined } : await findDefaultTarget(git);
  let base = tip ?? (await findCommit(git, target));
  let fetchError = '';
  if (!base) {
    await fetchTarget(repository, target).catch((error: unknown) => {
      fetchError = ` (${messageOf(error)})`;
    });
    base = await findCommit(git, target);
  }
  if (base) return { base, target };
  throw new Problem(
    'invalid',
    `The target "${target}" is not a branch of this repository${fetchError}. Set "target" in burnish.json to one that is.`,
  );
}

export async function acceptanceFor(project: Project, files: AcceptanceFile[] = []): Promise<AcceptanceFile[]> {
  if (files.length > 0 && !(await checkCommandsOf(project)).test) {
    throw new Problem('invalid', 'Acceptance tests need a command to run them. Set checks.test in burnish.json.');
  }
  const { repository, secrets } = project;
  const written = files.map(({ path: file, content }) => ({ file, before: '', after: content }));
  const leaks = await leaksIn({ git: repository.git, secrets }, written, 'HEAD');
  if (leaks.length > 0) {
    const faults = describeLeaks(leaks, secrets);
    throw new Problem(
      'invalid',
      `Acceptance tests are committed, and ${faults}. Have the test read it from checks.env.`,
    );
  }
  return files.map((file) => ({ ...file, path: path.normalize(file.path) }));
}

/** More work on a batch that has its place in a migration would land as a second commit, or not at all. */
export async function requireUnsettledBatch({ store }: Project, runId: string): Promise<void> {
  const key = await store.batches.ofRun(runId);
  if (!key) return;
  const { batches, branch } = await store.batches.get(key.migrationId);
  const status = batches.find(({ number }) => number === key.number)?.status;
  if (status !== 'done' && status !== 'unchanged') return;
  throw new Problem(
    'conflict',
    `Run ${runId} is a finished batch of a migration. Make a new request, with ${branch} as its base.`,
  );
}
