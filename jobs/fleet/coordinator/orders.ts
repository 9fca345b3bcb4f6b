// What a claim begins: a run is started as it would be here, and its worker is told all that it needs.

import { Problem } from '../../../config/problem.ts';
import { loadSettings } from '../../../config/settings-file.ts';
import { storageFaultIn } from '../../../config/storage-faults.ts';
import { failure } from '../../../graph/stop.ts';
import type { RolloutSpec } from '../../../shapes/spec.ts';
import type { OpenJob } from '../../../store/tables/fleet/jobs.ts';
import { checkoutOfRun } from '../../checkout.ts';
import { type Execution, releaseRun, startRun } from '../../execute.ts';
import { type Host, openProject, type Project } from '../../project.ts';
import { closeRollouts, worktreeNames } from '../../recovery/sweep.ts';
import { crashesOf, giveUp, MOST_CRASHES, RESUMED } from '../../recovery/take-over.ts';
import { specOf } from '../../spec.ts';
import { standingOf } from '../../standing.ts';
import { awaited } from '../ask.ts';
import { describeProject } from '../mirror/order.ts';
import { type Answer, type Order, toFault } from '../protocol.ts';

export interface RunHooks extends Execution {
  /** For a run whose spending counts against a wider budget. */
  meterOf?(project: Project): Promise<Host['meter']>;
}

/** What the coordinator keeps open for a job while a worker holds it. It is made again after a restart. */
export interface Desk {
  projects: { project: Project; source?: Project };
  spec?: RolloutSpec;
}

type Claimed = OpenJob & { isNew: boolean };
type Begun = { order: Order; desk: Desk };

/** An errand is redone from its start each time. */
const MOST_CLAIMS = 5;

/** Undefined if the job has ended instead, or is to wait. */
export async function begin(host: Host, job: Claimed, hooks: RunHooks): Promise<Begun | undefined> {
  try {
    return await (job.runId ? beginRun(host, { ...job, runId: job.runId }, hooks) : beginErrand(host, job));
  } catch (error) {
    if (storageFaultIn(error)) throw error;
    if (job.runId) await releaseRun(host, job.runId, failure(error), hooks);
    else await endErrand(host, job.id, { problem: toFault(error) });
    return undefined;
  }
}

export async function reopen(host: Host, { id, runId }: OpenJob, hooks: RunHooks): Promise<Desk> {
  if (!runId) return { projects: await projectsOf(host, (await host.store.fleetJobs.errandOf(id))?.roots ?? {}) };
  const project = await projectOfRun(host, runId, hooks);
  return { projects: { project }, spec: await specOf(project, runId) };
}

export async function endErrand({ store }: Host, id: string, answer: Answer): Promise<void> {
  await store.fleetJobs.end(id, 'problem' in answer ? answer : { output: answer.output });
  awaited.get(id)?.wakeUps.emit('wake');
}

async function beginRun(host: Host, job: Claimed & { runId: string }, hooks: RunHooks): Promise<Begun | undefined> {
  const { store } = host;
  const { runId, claim } = job;
  await store.queue.handOut(runId, job.asker);
  if (await waitsForSettings(host, runId)) return void (await store.fleetJobs.free(job, job));
  if (job.isNew && job.isOrphan) {
    if ((await crashesOf(store, runId)) >= MOST_CRASHES) return void (await giveUp(host, runId, hooks));
    await store.events.add(runId, RESUMED);
  }
  // It may have been begun on this machine, before there was a fleet.
  if ([...(await worktreeNames(store))].some((name) => name.startsWith(runId))) await closeRollouts(host, runId);

  const project = await projectOfRun(host, runId, hooks);
  const spec = await startRun(project, runId, hooks);
  const { cancelRequested: isCancelled } = await store.runs.row(runId);
  const [described, commits] = await Promise.all([describeProject(project), commitsOf(project, spec)]);
  return {
    order: { claim, projects: { project: described }, commits, spec, isCancelled },
    desk: { projects: { project }, spec },
  };
}

async function projectOfRun(host: Host, runId: string, { meterOf }: RunHooks): Promise<Project> {
  const { root } = await checkoutOfRun(host.store, runId);
  const project = await openProject(host, root, await host.store.runs.settings(runId));
  return { ...project, meter: await meterOf?.(project) };
}

/** As on one machine, a slip in burnish.json holds up a run that was stored without settings, and does not fail it. */
async function waitsForSettings({ store }: Host, runId: string): Promise<boolean> {
  if (await store.runs.settings(runId)) return false;
  const { root } = await checkoutOfRun(store, runId);
  const slip: unknown = await loadSettings(root).catch((error: unknown) => error);
  if (!(slip instanceof Problem)) return false;
  const text = `${slip.message} The run then goes on by itself.`;
  const last = (await store.events.ofTypes(runId, ['warning', 'node'])).at(-1);
  if (last?.type !== 'warning' || last.text !== text) await store.events.add(runId, { type: 'warning', text });
  return true;
}

/** Every commit that the record may name to the run's rollouts. */
async function commitsOf({ store }: Project, { runId, base, scope }: RolloutSpec): Promise<string[]> {
  const run = await store.runs.row(runId);
  const { own, footing } = await standingOf(store, run);
  const named = [
    [base, own, run.base, run.commit, run.work, scope?.gateBase],
    footing ? [footing.parent, footing.start, ...footing.parents, ...footing.commits] : [],
    (await store.attempts.of(runId)).flatMap(({ commit, parent }) => [commit, parent]),
    (await store.rivals.of(runId)).map(({ work }) => work),
  ];
  return [...new Set(named.flat().flatMap((commit) => commit ?? []))];
}

async function beginErrand(host: Host, job: Claimed): Promise<Begun | undefined> {
  const errand = await host.store.fleetJobs.errandOf(job.id);
  if (!errand) return undefined;
  if (job.claim > MOST_CLAIMS && job.isOrphan) {
    throw new Problem(
      'unavailable',
      `${MOST_CLAIMS} workers were lost on this ${job.kind}. See whether the checks use up a machine's memory.`,
    );
  }
  const { name, roots, commits, input } = errand;
  const projects = await projectsOf(host, roots);
  const described = {
    project: await describeProject(projects.project),
    ...(projects.source && { source: await describeProject(projects.source) }),
  };
  return { order: { claim: job.claim, projects: described, commits, errand: name, input }, desk: { projects } };
}

async function projectsOf(host: Host, { project = '', source }: Record<string, string>): Promise<Desk['projects']> {
  return { project: await openProject(host, project), source: source ? await openProject(host, source) : undefined };
}
