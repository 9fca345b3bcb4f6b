// How any process on the coordinator's machine has the fleet do work: it writes a job into the record, and waits.

import { EventEmitter } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../config/problem.ts';
import { until } from '../../config/wait.ts';
import { type JobKind, PRIORITY } from '../../shapes/fleet.ts';
import { tryLock } from '../../store/locks/file-lock.ts';
import type { Host, Project } from '../project.ts';
import type { Slot } from '../worker.ts';
import { outputOf, takes } from './protocol.ts';

/** Work that runs a repository's code, and is no run. Only plain data goes in or comes out. */
export interface Errand<Input, Output, Calls = object> {
  name: string;
  kind: Exclude<JobKind, 'run'>;
  run(input: Input, site: Site<Calls>): Promise<Output>;
  /** Ends what it keeps between jobs, when its worker stops. */
  close?(): Promise<void>;
}

/** Where an errand is carried out: in the process that asks for it, or on a worker. */
export interface Site<Calls = object> {
  project: Project;
  /** The one whose git holds the errand's commits. Mostly it is `project`. */
  source: Project;
  signal: AbortSignal;
  /** Back to the asker, which has to be the server. Each must be safe to make again. */
  calls: Calls;
  /** Gives its slot back for good. From then on it stays on this worker, and fails if that is lost. */
  settle(): Promise<void>;
}

interface Asking<Calls>
  extends Pick<Site<Calls>, 'project' | 'signal'>,
    Partial<Pick<Site<Calls>, 'source' | 'calls'>> {
  /** Those that the errand reads, of `source`. */
  commits: string[];
}

/** The errands that this process waits for, by their jobs' ids. */
export const awaited = new Map<string, { calls: object; wakeUps: EventEmitter }>();

export const coordinatorLock = (repositoryId: number) => `coordinator-${repositoryId}`;

/** Remembered, so that a command waits out its coordinator's restart. */
const coordinated = new WeakMap<Host['store'], Set<number>>();
let hasWarned = false;

/** The id of the repository whose fleet takes this one's work, if there is a fleet. */
async function fleetFor({ store, env }: Host, repositoryId: number): Promise<number | undefined> {
  if (!env.BURNISH_REDIS_URL?.trim()) return undefined;
  const id = store.repositories.row(repositoryId)?.originId ?? repositoryId;
  const known = coordinated.get(store) ?? new Set();
  coordinated.set(store, known);
  const isHeld = () => {
    const unlock = tryLock(path.join(store.home, 'locks', coordinatorLock(id)));
    unlock?.();
    return !unlock;
  };
  // At the first look, it may have been another process's look that held the lock.
  if (!known.has(id) && isHeld() && (await sleep(25).then(isHeld))) known.add(id);
  if (known.has(id)) return id;
  if (!hasWarned)
    console.error('BURNISH_REDIS_URL is set, but no coordinator serves this repository. The work is done here.');
  hasWarned = true;
  return undefined;
}

export async function hasFleet(project: Project): Promise<boolean> {
  return (await fleetFor(project, project.repository.id)) !== undefined;
}

/** Carries an errand out: on the fleet if there is one, and otherwise here. */
export async function runErrand<Input, Output, Calls extends object>(
  errand: Errand<Input, Output, Calls>,
  input: Input,
  { project, source = project, signal, calls = {} as Calls, commits }: Asking<Calls>,
): Promise<Output> {
  const { store } = project;
  const repositoryId = await fleetFor(project, project.repository.id);
  if (!repositoryId) return errand.run(input, { project, source, signal, calls, settle: async () => {} });

  const roots = { project: project.repository.root, ...(source !== project && { source: source.repository.root }) };
  const job = { kind: errand.kind, repositoryId, priority: PRIORITY.training };
  const id = await store.fleetJobs.ask({ ...job, errand: { name: errand.name, roots, commits, input } });
  const wakeUps = new EventEmitter();
  awaited.set(id, { calls, wakeUps });
  try {
    const result = await until(() => store.fleetJobs.result(id), { signal, wakeUps, everyMs: 200 });
    if (!result) throw signal.reason;
    return outputOf(result) as Output;
  } finally {
    awaited.delete(id);
    await store.fleetJobs.withdraw(id);
  }
}

/** For a caller that would otherwise hold its connection open until a worker joins. */
export async function requireWorker(project: Project, kind: JobKind = 'grading'): Promise<void> {
  const id = await fleetFor(project, project.repository.id);
  const reason = id && (await whyStranded(project.store, { repositoryId: id, kind }));
  if (reason) throw new Problem('unavailable', reason, { retryAfterSeconds: 10 });
}

/** Undefined if some worker takes the repository's jobs. */
export async function whyStranded(
  { workers }: Host['store'],
  { repositoryId, kind }: { repositoryId: number; kind: JobKind },
): Promise<string | undefined> {
  const working = (await workers.list([repositoryId])).filter(({ state }) => state === 'working');
  const offers = working.flatMap(({ name, repos }) => repos.map((repo) => ({ name, ...repo })));
  if (offers.some((offer) => takes(offer, kind))) return undefined;
  const [first] = offers;
  return `No worker takes this repository. ${first ? `${first.name}: ${first.refusal}` : 'Start one with `burnish worker`.'}`;
}

/** Waits until the fleet has taken a run to its stop, or has been told to leave it. False if there is no fleet. */
export async function runOnFleet(host: Host, runId: string, { leave }: Pick<Slot, 'leave'>): Promise<boolean> {
  const { store } = host;
  const run = await store.runs.row(runId);
  const repositoryId = await fleetFor(host, run.repositoryId);
  if (!repositoryId) return false;

  const isTrial = repositoryId !== run.repositoryId;
  const priority = isTrial ? PRIORITY.training : PRIORITY.people;
  const isUnderWay = () => store.runs.isUnderWay(runId);
  const ask = () => store.fleetJobs.ask({ kind: 'run', repositoryId, priority, runId });
  await store.fleetJobs.withdrawAbandoned();
  const id = (await store.queue.claimable([run.repositoryId])).includes(runId) ? await ask() : undefined;
  // A trial's job is withdrawn at its eval's cap.
  const isWithdrawn = async () => isTrial && id !== undefined && !(await store.fleetJobs.find(id));
  await until(async () => !(await isUnderWay()) || isWithdrawn(), { signal: leave });

  if (id) await store.fleetJobs.withdraw(id);
  if ((await store.runs.row(runId)).owner === store.owners.self()) await store.queue.leave(runId);
  return true;
}
