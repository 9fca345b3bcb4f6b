import { and, desc, eq, exists, gt, inArray, lt, or, sql } from 'drizzle-orm';
import type { Database } from '../../database.ts';
import { attempts, exclusions, runs } from '../../schema.ts';
import { type RunRecord, readRuns } from './records.ts';

export interface PairedQuery {
  repositoryIds: number[];
  /** The `seq` of the last run of the page before. */
  before?: number;
  limit: number;
  runId?: string;
  onlyExcluded?: boolean;
}

/** The runs that may hold a pair, newest first. Most runs have one attempt, and are never read. */
export function readPaired(db: Database, query: PairedQuery): RunRecord[] {
  const { repositoryIds, before, limit, runId, onlyExcluded } = query;
  const hasExclusion = inArray(runs.id, db.select({ id: exclusions.runId }).from(exclusions));
  const laterAttempts = db
    .select({ number: attempts.number })
    .from(attempts)
    .where(and(eq(attempts.runId, runs.id), gt(attempts.number, 1)));
  const wasAltered = sql`${runs.outcome} ->> 'keptCommit' is not null`;
  const where = and(
    inArray(runs.repositoryId, repositoryIds),
    before === undefined ? undefined : lt(runs.seq, before),
    runId === undefined ? undefined : eq(runs.id, runId),
    onlyExcluded ? hasExclusion : or(exists(laterAttempts), wasAltered, hasExclusion),
  );
  return readRuns(db, { where, order: desc(runs.seq), limit });
}
