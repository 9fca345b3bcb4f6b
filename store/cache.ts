import type { BaseCheckpointSaver } from '@langchain/langgraph';
import type { Database } from './database.ts';
import { locksIn } from './locks/file-lock.ts';
import type { Patience } from './locks/patience.ts';
import { baselineTable } from './tables/caches/baselines.ts';
import { indexedBlobTable } from './tables/caches/indexed-blobs.ts';
import { indexedCommitTable } from './tables/caches/indexed-commits.ts';
import { keywordTable } from './tables/caches/keywords.ts';
import { receiptTable } from './tables/caches/receipts.ts';
import { vectorTable } from './tables/caches/vectors.ts';

export type Cache = ReturnType<typeof openCache>;

/** What belongs to one machine and can be made again. It shares the record's file, and reads none of its tables. */
export function openCache(home: string, db: Database, patient: Patience) {
  return {
    home,
    ...locksIn(home),
    baselines: patient(baselineTable(db)),
    indexedBlobs: patient(indexedBlobTable(db)),
    indexedCommits: patient(indexedCommitTable(db)),
    keywords: patient(keywordTable(db)),
    receipts: patient(receiptTable(db)),
    vectors: patient(vectorTable(db)),

    /** A checkpoint is of use only with its worktree. Loaded on demand, so that most commands never load LangGraph. */
    async checkpointer(): Promise<BaseCheckpointSaver> {
      const { SqliteSaver } = await import('@langchain/langgraph-checkpoint-sqlite');
      return patient(new SqliteSaver(db.$client));
    },
  };
}
