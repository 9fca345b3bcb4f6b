import { asc, eq, isNotNull, lt } from 'drizzle-orm';
import { groupBy } from '../../../config/group-by.ts';
import { Problem } from '../../../config/problem.ts';
import type { FleetWorker } from '../../../shapes/fleet.ts';
import type { Database } from '../../database.ts';
import { fleetJobs, fleetWorkers, repositories } from '../../schema.ts';

export type WorkerRow = typeof fleetWorkers.$inferSelect;

/** A worker asks for news at least every five seconds. */
const SILENT_AFTER_MS = 15_000;
const FORGET_AFTER_MS = 600_000;

const ago = (ms: number) => new Date(Date.now() - ms).toISOString();

/** The workers that have joined. They are on record so that any process can list them. */
export function workerTable(db: Database) {
  const rows = () => db.select().from(fleetWorkers).orderBy(asc(fleetWorkers.name)).all();
  const stateOf = ({ seenAt, isDraining }: WorkerRow): FleetWorker['state'] => {
    if (seenAt < ago(SILENT_AFTER_MS)) return 'silent';
    return isDraining ? 'draining' : 'working';
  };

  return {
    rows: async (): Promise<WorkerRow[]> => rows(),

    async see(worker: Omit<WorkerRow, 'joinedAt' | 'seenAt'>): Promise<void> {
      const [set, setWhere] = [{ ...worker, seenAt: ago(0) }, eq(fleetWorkers.token, worker.token)];
      const { changes } = db
        .insert(fleetWorkers)
        .values(worker)
        .onConflictDoUpdate({ target: fleetWorkers.id, set, setWhere })
        .run();
      if (changes === 0) throw new Problem('forbidden', `The worker ${worker.id} has another token.`);
    },

    async forget(id: string): Promise<void> {
      db.delete(fleetWorkers).where(eq(fleetWorkers.id, id)).run();
    },

    async forgetLongSilent(): Promise<void> {
      db.delete(fleetWorkers)
        .where(lt(fleetWorkers.seenAt, ago(FORGET_AFTER_MS)))
        .run();
    },

    /** Those that have been asked to take any of these repositories. */
    async list(repositoryIds: number[]): Promise<FleetWorker[]> {
      const paths = new Map(repositoryIds.map((id) => [id, pathOf(db, id)]));
      const { id, kind, runId, workerId } = fleetJobs;
      const held = db.select({ id, kind, runId, workerId }).from(fleetJobs).where(isNotNull(workerId)).all();
      const jobs = groupBy(held, (job) => job.workerId);
      const all = rows();
      // One that was killed and started again is listed once.
      const isReplaced = (row: WorkerRow) =>
        stateOf(row) === 'silent' && all.some(({ name, joinedAt }) => name === row.name && joinedAt > row.seenAt);
      return all
        .filter((row) => !isReplaced(row))
        .map((row) => ({
          id: row.id,
          name: row.name,
          token: row.token,
          concurrency: row.concurrency,
          state: stateOf(row),
          repos: row.repositories.flatMap(({ id, ...fitness }) => {
            const repo = paths.get(id);
            return repo ? { repo, ...fitness } : [];
          }),
          jobs: (jobs.get(row.id) ?? []).map(({ workerId: _, ...job }) => job),
          joinedAt: row.joinedAt,
          seenAt: row.seenAt,
        }))
        .filter(({ repos }) => repos.length > 0);
    },
  };
}

export function pathOf(db: Database, repositoryId: number): string | undefined {
  return db.select({ path: repositories.path }).from(repositories).where(eq(repositories.id, repositoryId)).get()?.path;
}
