import { setImmediate as breathe } from 'node:timers/promises';
import { and, eq, inArray, isNull } from 'drizzle-orm';
import { batchesOf } from '../../../config/batches.ts';
import { storageFaultIn } from '../../../config/storage-faults.ts';
import { atomically, type Database } from '../../database.ts';
import { repositories, runFacts, runs } from '../../schema.ts';
import { runsMadeIn } from '../expressions.ts';
import { historyReader, type RunHistory } from './history.ts';

/** With no key, every run of every repository. Eval runs are in no scope. */
export interface StatsScope {
  repositoryIds?: number[];
  runId?: string;
  /** The first and last moment of creation, in ISO 8601 and UTC. */
  since?: string;
  until?: string;
}

/** Works a run's facts out. What is stored by another `version` is worked out anew. */
export interface Digest<Facts> {
  version: number;
  factsOf(history: RunHistory): Facts;
}

/** Every run under way is stale after each of its steps, and no other request is answered during a turn. */
const RUNS_PER_TURN = 20;

export type StatsTable = ReturnType<typeof statsTable>;

export function statsTable(db: Database) {
  const { changesOf, historyOf } = historyReader(db);
  const stored = db.$client.prepare('SELECT facts FROM run_facts WHERE id = ? AND version = ?').pluck();
  const reserve = db.$client.prepare('INSERT OR REPLACE INTO run_facts (run_seq) VALUES (?)');
  const fill = db.$client.prepare('UPDATE run_facts SET version = ?, facts = ? WHERE id = ?');
  /** By run. Parsing them all for each answer would take longer than the rest of it. */
  const parsed = new Map<number, { rowId: number; version: number; facts: unknown }>();

  function runsIn({ repositoryIds, runId, ...period }: StatsScope) {
    return db
      .select({ seq: runs.seq, rowId: runFacts.id })
      .from(runs)
      .innerJoin(repositories, eq(repositories.id, runs.repositoryId))
      .leftJoin(runFacts, eq(runFacts.runSeq, runs.seq))
      .where(
        and(
          isNull(repositories.originId),
          repositoryIds && inArray(runs.repositoryId, repositoryIds),
          runId ? eq(runs.id, runId) : undefined,
          runsMadeIn(period),
        ),
      )
      .values() as [seq: number, rowId: number | null][];
  }

  function recall(seq: number, rowId: number, version: number): unknown {
    const known = parsed.get(seq);
    if (known?.rowId === rowId && known.version === version) return known.facts;
    const text = stored.get(rowId, version);
    const facts: unknown = typeof text === 'string' ? JSON.parse(text) : undefined;
    if (facts) parsed.set(seq, { rowId, version, facts });
    return facts;
  }

  /** The rows are made first and filled last. A change in between deletes its run's row, so nothing stale is kept. */
  function renew<Facts>(seqs: number[], { version, factsOf }: Digest<Facts>): Facts[] {
    const rowIds = ifWritable(() => seqs.map((seq) => Number(reserve.run(seq).lastInsertRowid)));
    const renewed = seqs.map((seq, index) => ({ seq, rowId: rowIds?.[index], facts: factsOf(historyOf(seq)) }));
    ifWritable(() => {
      for (const { seq, rowId, facts } of renewed) {
        if (rowId === undefined) continue;
        parsed.set(seq, { rowId, version, facts });
        fill.run(version, JSON.stringify(facts), rowId);
      }
    });
    return renewed.map(({ facts }) => facts);
  }

  /** Statistics are wanted most when something is wrong, so a locked or full database only costs them the cache. */
  function ifWritable<T>(write: () => T): T | undefined {
    try {
      return atomically(db, write);
    } catch (error) {
      if (storageFaultIn(error)) return undefined;
      throw error;
    }
  }

  return {
    /** The facts of each run in `scope` as it now stands, in no order. */
    async facts<Facts>(scope: StatsScope, digest: Digest<Facts>): Promise<Facts[]> {
      const all: Facts[] = [];
      const stale: number[] = [];
      for (const [seq, rowId] of runsIn(scope)) {
        const facts = rowId && recall(seq, rowId, digest.version);
        if (facts) all.push(facts as Facts);
        else stale.push(seq);
      }
      for (const [turn, seqs] of [...batchesOf(stale, RUNS_PER_TURN)].entries()) {
        if (turn > 0) await breathe();
        all.push(...renew(seqs, digest));
      }
      return all;
    },

    /** Undefined for an eval run. */
    statusChanges: async (runId: string) => (runsIn({ runId }).length > 0 ? changesOf(runId) : undefined),
  };
}
