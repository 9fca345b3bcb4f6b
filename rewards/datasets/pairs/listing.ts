import { setImmediate as letOthersRun } from 'node:timers/promises';
import { groupBy } from '../../../config/group-by.ts';
import type { PreferencePair } from '../../../shapes/learning/dataset.ts';
import type { Page } from '../../../store/page.ts';
import type { RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Corpus } from '../examples/example.ts';
import { withCode } from '../git/changes.ts';
import { type Partition, partitionsOf } from '../partitions.ts';
import { type Described, describePairs } from './describe.ts';
import { runIdIn } from './exclusions.ts';
import { wantedForPairs } from './patch-pairs.ts';

export interface PairQuery {
  limit: number;
  cursor?: string;
  excluded?: boolean;
  signal?: AbortSignal;
}

/** A run's `seq`, and how many of its pairs the pages before have passed. */
export const PAIR_CURSOR = /^\d+-\d+$/;
/** After a batch that did not fill the page, each start of git should cover more runs. */
const RUNS_AT_ONCE = 100;

/** Newest run first. Reads no further than the first pair of the next page. */
export async function pageOfPairs(corpus: Corpus, query: PairQuery): Promise<Page<PreferencePair>> {
  const { limit, cursor, excluded, signal } = query;
  const partitions = await runPartitionsOf(corpus);
  const repositoryIds = [...partitions.keys()];
  const [firstSeq, passed = 0] = cursor?.split('-').map(Number) ?? [];
  const items: PreferencePair[] = [];
  let batch = { before: firstSeq === undefined ? undefined : firstSeq + 1, limit: limit + 1 };

  for (; ; await letOthersRun()) {
    signal?.throwIfAborted();
    const runs = await corpus.datasets.paired({ repositoryIds, onlyExcluded: excluded, ...batch });
    const described = await describeAll(partitions, runs);
    for (const { id, seq } of runs) {
      for (const [index, { pair }] of (described.get(id) ?? []).entries()) {
        if (seq === firstSeq && index < passed) continue;
        if (excluded !== undefined && excluded !== (pair.exclusion !== null)) continue;
        if (items.length === limit) return { items, nextCursor: `${seq}-${index}` };
        items.push(pair);
      }
    }
    if (runs.length < batch.limit) return { items, nextCursor: null };
    batch = { before: runs.at(-1)?.seq, limit: RUNS_AT_ONCE };
  }
}

export async function findPair(corpus: Corpus, id: string): Promise<Described | undefined> {
  const partitions = await runPartitionsOf(corpus);
  const runId = runIdIn(id);
  const runs = await corpus.datasets.paired({ repositoryIds: [...partitions.keys()], runId, limit: 1 });
  const described = await describeAll(partitions, runs);
  return described.get(runId)?.find(({ pair }) => pair.id === id);
}

/** By the id of the repository that their runs are in. */
async function runPartitionsOf(corpus: Corpus): Promise<Map<number, Partition>> {
  const partitions = new Map<number, Partition>();
  for await (const partition of partitionsOf([corpus])) {
    if (partition.holds === 'runs') partitions.set(partition.corpus.repository.id, partition);
  }
  return partitions;
}

/** By the run's id. */
async function describeAll(partitions: Map<number, Partition>, runs: RunRecord[]): Promise<Map<string, Described[]>> {
  const byRepository = groupBy(runs, (run) => run.repositoryId);
  const described = new Map<string, Described[]>();
  for (const [repositoryId, { corpus, annotate }] of partitions) {
    const wanted = (byRepository.get(repositoryId) ?? [])
      .map(annotate)
      .filter(({ withheld }) => !withheld)
      .map(wantedForPairs);
    for await (const [run, code] of withCode(corpus, wanted)) {
      described.set(run.id, describePairs(run, code, corpus.scrub));
    }
  }
  return described;
}
