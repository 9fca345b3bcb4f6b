import { userInfo } from 'node:os';
import { resolveHome } from '../config/home.ts';
import { Problem } from '../config/problem.ts';
import type { Scrub } from '../config/secrets/scrub.ts';
import type { Episodes } from '../features/episodes/episodes.ts';
import { findCheckoutOfRun, openProjectOfRun } from '../jobs/checkout.ts';
import type { Coordinator } from '../jobs/fleet/coordinator/coordinator.ts';
import type { Host, Project } from '../jobs/project.ts';
import type { Scheduler } from '../scripts/nightly/scheduler.ts';
import type { RunEvent } from '../shapes/event.ts';
import { makerOf } from '../shapes/maker.ts';
import type { Run } from '../shapes/run.ts';
import type { Caller } from '../shapes/token.ts';
import type { RunLog } from '../store/run-log.ts';
import { openStore } from '../store/store.ts';
import type { Capacity } from '../store/tables/queue.ts';
import { openRepository, type Repository } from '../workspace/git/repository.ts';

const REACH = Symbol('reach');

/** What an adapter holds, and hands to each operation. To change it for one call: `{ ...context, signal }`. */
export interface Context {
  readonly [REACH]: Reach;
  signal: AbortSignal;
  /** The repository that is meant where a call names none. */
  repo?: string;
  /** Whose token the call came with. Without one, it comes from this machine's user, who may do anything. */
  caller?: Caller;
  /** Of the server's own token, which is not among the named ones. */
  adminTokenHash?: string;
  /** Is given the way to mask the secrets of each project that the call opens. */
  onSecrets?(scrub: Scrub): void;
  /** Hears how far the indexing has come. */
  onIndexing?(done: number, total: number): void;
  /** Hears each step of long work, as a line for people. */
  onProgress?(line: string): void;
  /** Hears what people should know before the work has ended. */
  onWarning?(text: string): void;
  /** Hears what work that is no run would otherwise record, such as a check's result. */
  onEvent?(event: RunEvent): void;
  /** Hears the name of each check of such work, as it starts. */
  onCheck?(name: string): void;
}

/** The data, and the repositories that a call may work on. Only a server has several for a `name` to choose from. */
export interface Reach extends Host {
  /** Without its settings, which may be faulty. */
  repository(name?: string): Promise<Repository>;
  project(name?: string): Promise<Project>;
  /** For listings: the repository that is named, or all. */
  repositoryIds(name?: string): Promise<number[]>;
  /** Refuses a run that is out of reach. */
  requireRun(id: string): Promise<void>;
  server?: {
    ids: number[];
    roots: string[];
    capacity: Capacity;
    nights: Scheduler;
    episodes: Episodes;
    coordinator?: Coordinator;
    /** The repository that a run is in, or for whose evals it was made. */
    ownerOf(runId: string): Promise<Repository>;
  };
}

/** What an operation is given. It is a context too, so one operation can call another. */
export type Scope = ReturnType<typeof scopeOf>;

export function scopeOf(context: Context) {
  const reach = context[REACH];
  const { store, env } = reach;
  return {
    ...context,
    ...reach,
    log: liveLog(context),

    /** Who is recorded as having made what this call makes. */
    maker: (): string => context.caller?.name ?? makerOf('local', userName(env)),

    async project(name = context.repo): Promise<Project> {
      const project = await reach.project(name);
      context.onSecrets?.(project.scrub);
      return project;
    },

    /** A listing's query, as the store takes it. */
    async listing<Query extends { repo?: string }>(query: Query) {
      return { ...query, repositoryIds: await reach.repositoryIds(query.repo) };
    },

    async findRun(id: string): Promise<Run> {
      await reach.requireRun(id);
      return store.runs.get(id);
    },

    /** The project that a run is in, which for a trial is its own. */
    async projectOfRun(id: string): Promise<Project> {
      await reach.requireRun(id);
      return openProjectOfRun({ store, env }, id);
    },
  };
}

function userName(env: NodeJS.ProcessEnv): string {
  try {
    return env.USER || userInfo().username;
  } catch {
    // A container may run as a user that has a number and no name.
    return String(process.getuid?.());
  }
}

export function contextOf(reach: Reach): Context {
  return { [REACH]: reach, signal: new AbortController().signal };
}

/** For work that is no run: it is heard of as it happens, and nothing is stored. */
function liveLog({ onEvent, onCheck }: Context): RunLog {
  return {
    event: async (event) => onEvent?.(event),

    startSpan({ name }) {
      onCheck?.(name);
      const clock = performance.now();
      return async () => Math.round(performance.now() - clock);
    },
  };
}

/** One checkout, which is looked for only when an operation needs it, and any run by its id. */
export function checkoutReach(host: Host, findRoot: () => Promise<string>): Reach {
  const { store } = host;
  const repository = async () => openRepository(store, await findRoot());
  const located = new Set<string>();
  return {
    ...host,
    repository,
    // Loaded late, so that a command that reads only the record starts without the settings' libraries.
    project: async () => (await import('../jobs/project.ts')).openProject(host, await findRoot()),
    repositoryIds: async () => [(await repository()).id],
    async requireRun(id) {
      if (located.has(id) || (await findCheckoutOfRun(store, id))) return void located.add(id);
      // A run whose checkout is gone may have moved here, which opening this one records.
      const here = await findRoot().catch(() => undefined);
      if (here) await openRepository(store, here);
    },
  };
}

/** Opens Burnish's data until `close`. */
export async function openCheckout(findRoot: () => Promise<string>, env: NodeJS.ProcessEnv) {
  const store = await openStore(resolveHome(env));
  return { context: contextOf(checkoutReach({ store, env }, findRoot)), close: store.close };
}

/** Opens Burnish's data for the length of `work`. */
export async function withCheckout<T>(
  findRoot: () => Promise<string>,
  work: (context: Context) => Promise<T>,
  env = process.env,
): Promise<T> {
  const { context, close } = await openCheckout(findRoot, env);
  return work(context).finally(close);
}

/** Leaves only the checkout's own runs in reach. Refuses a checkout that cannot be worked on. */
export async function confined(context: Context): Promise<Context> {
  const reach = context[REACH];
  const { repository } = await reach.project();
  return contextOf({
    ...reach,
    async requireRun(id) {
      if ((await reach.store.runs.row(id)).repositoryId === repository.id) return;
      throw new Problem('not-found', `Run ${id} belongs to another repository. Open that one.`);
    },
  });
}
