// What runs leave that is no part of the record. Each call is short, since it holds the write lock and the event loop.
import { and, asc, eq, gt, gte, inArray, lt, or } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { isOneOf } from '../one-of.ts';
import { attempts, events, runs } from '../schema.ts';
import { EVENT_TYPE } from './expressions.ts';

const OPEN = ['queued', 'running', 'needs_human'] as const;

export function leftoverTable(db: Database) {
  const client = db.$client;
  const hasCheckpoints = () => client.prepare("SELECT 1 FROM sqlite_master WHERE name = 'writes'").get() !== undefined;

  return {
    runsAfter: async (repositoryId: number, seq: number, limit: number): Promise<{ seq: number; id: string }[]> =>
      db
        .select({ seq: runs.seq, id: runs.id })
        .from(runs)
        .where(and(eq(runs.repositoryId, repositoryId), gt(runs.seq, seq)))
        .orderBy(asc(runs.seq))
        .limit(limit)
        .all(),

    /** A paused run resumes from its last checkpoint. A message starts an ended one from the top, and needs none. */
    dropCheckpoints: async (runIds: string[]): Promise<number> =>
      atomically(db, () => {
        if (!hasCheckpoints()) return 0;
        const atRest = `SELECT id FROM runs
          WHERE id IN (SELECT value FROM json_each(?)) AND status NOT IN ('queued', 'running')`;
        const lastIfPaused = (table: string) => `SELECT max(checkpoint_id) FROM checkpoints AS own
          JOIN runs ON runs.id = own.thread_id WHERE own.thread_id = ${table}.thread_id AND status = 'needs_human'`;
        const dropFrom = (table: string) =>
          client
            .prepare(
              `DELETE FROM ${table} WHERE thread_id IN (${atRest}) AND checkpoint_id IS NOT (${lastIfPaused(table)})`,
            )
            .run(JSON.stringify(runIds)).changes;
        dropFrom('writes');
        return dropFrom('checkpoints');
      }),

    /** They show a reply while it is written. Its `said` event has the whole text. */
    dropTokenEvents: async (runIds: string[], before: Date): Promise<number> =>
      db
        .delete(events)
        .where(and(isOneOf(events.runId, runIds), lt(events.at, before.toISOString()), eq(EVENT_TYPE, 'token')))
        .run().changes,

    /** The commits and trees of the runs that are open, or that started or made an attempt since `since`. */
    async recentObjects(repositoryId: number, since: Date): Promise<string[]> {
      const time = since.toISOString();
      const isRecent = or(inArray(runs.status, OPEN), gte(runs.createdAt, time), gte(attempts.createdAt, time));
      const rows = db
        .select({ base: runs.base, commit: runs.commit, work: runs.work, attempt: attempts.commit })
        .from(runs)
        .leftJoin(attempts, eq(attempts.runId, runs.id))
        .where(and(eq(runs.repositoryId, repositoryId), isRecent))
        .all();
      return [...new Set(rows.flatMap((row) => Object.values(row).filter((object) => object !== null)))];
    },
  };
}
