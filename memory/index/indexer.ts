import { isHeavy } from '../../config/background.ts';
import { batchesByBytes } from '../../config/batches.ts';
import type { Cache } from '../../store/cache.ts';
import type { BlobSummary } from '../../store/tables/caches/indexed-blobs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { blobSizes, readBlobs } from '../../workspace/git/trees.ts';
import { type Analysis, emptyAnalysis } from './analysis/analyse.ts';
import { type Lane, openLanes } from './analysis/pool.ts';
import { type Entry, isCode } from './entry.ts';
import { ASPECTS, type Aspect, COUNT_OF, type Spaces } from './spaces.ts';

/** The name of the lock that whoever adds to a repository's index, or removes from it, holds. */
export const indexLock = (repositoryId: number): string => `index-${repositoryId}`;

export interface IndexerOptions {
  cache: Cache;
  repository: Repository;
  signal?: AbortSignal;
  /** Told how many of the blobs that are new to the index are done, starting with none. */
  onProgress?(done: number, total: number): void;
  /** Has the background process do the same. */
  fillElsewhere?(missing: Entry[]): Promise<void>;
}

/** Beyond this, a file in no parsed language is data. Source files have no limit. */
const LARGEST_TEXT_FILE = 1_000_000;
const HUGE_FILE = 250_000;
const BATCH = { bytes: 200_000, count: 200 };
/** A model takes far longer over a byte, and progress is only kept and shown between batches. */
const MODEL_BATCH = { bytes: 50_000, count: 50 };

type Sized = Entry & { size: number };
type Analysed = Analysis & { key: string };

type Filling = IndexerOptions & { spaces: Spaces };

/** Parses and embeds whichever of `entries` the index or a vector store lacks, and returns what is known of them all. */
export async function indexEntries(
  entries: Entry[],
  spaces: Spaces,
  options: IndexerOptions,
): Promise<Map<string, BlobSummary>> {
  const { cache, repository } = options;
  const unique = new Map(entries.map((entry) => [entry.key, entry]));

  const survey = async (wanted: Entry[]) => {
    const keys = wanted.map(({ key }) => key);
    const summaries = await cache.indexedBlobs.summaries(repository.id, keys);
    const lackingIn = async (aspect: Aspect) => {
      const expected = keys.filter((key) => summaries.get(key)?.[COUNT_OF[aspect]]);
      const stored = await spaces[aspect].vectors.keys(expected);
      return expected.filter((key) => !stored.has(key));
    };
    const lacking = new Set((await Promise.all(ASPECTS.map(lackingIn))).flat());
    return { summaries, missing: wanted.filter(({ key }) => !summaries.has(key) || lacking.has(key)) };
  };

  if (unique.size === 0) return new Map();
  const { summaries, missing } = await survey([...unique.values()]);
  if (missing.length === 0) return summaries;
  return cache.exclusively(indexLock(repository.id), async () => {
    // Whoever held the lock may have done the same work.
    await fill((await survey(missing)).missing, { ...options, spaces });
    const keys = missing.map(({ key }) => key);
    for (const [key, summary] of await cache.indexedBlobs.summaries(repository.id, keys)) summaries.set(key, summary);
    return summaries;
  });
}

/** Analyses what is missing in batches, on as many threads as pay, and saves each batch as it is done. */
export async function fill(missing: Entry[], filling: Filling): Promise<void> {
  const { cache, repository, spaces, signal, onProgress, fillElsewhere } = filling;
  const sized = await withSizes(repository, missing);
  if (fillElsewhere && (await isHeavy(() => sized.reduce((sum, { size }) => sum + size, 0))))
    return fillElsewhere(missing);
  const tooLarge = sized.filter(isTooLarge).map(({ key }) => ({ key, ...emptyAnalysis('too-large') }));
  await cache.indexedBlobs.put(repository.id, tooLarge);

  const wanted = sized.filter((entry) => !isTooLarge(entry));
  const keepTexts = Boolean(spaces.structure.model ?? spaces.description.model);
  // Machines that start together would otherwise pay for the same batches, in step.
  if (keepTexts && spaces.description.vectors.isShared) shuffle(wanted);
  const toBatches = (entries: Sized[]) => batchesByBytes(entries, ({ size }) => size, keepTexts ? MODEL_BATCH : BATCH);
  // A parser never gives back the memory that a huge file took, so only one lane meets those.
  const huge = toBatches(wanted.filter(({ size }) => size > HUGE_FILE));
  // The lanes share this iterator, and a lane that fails closes it for the others.
  const ordinary = toBatches(wanted.filter(({ size }) => size <= HUGE_FILE));
  const lanes = openLanes(keepTexts ? [] : wanted.map(({ size }) => size));

  let done = tooLarge.length;
  onProgress?.(done, missing.length);
  const work = async (lane: Lane, batches: Iterable<Entry[]>) => {
    for (const batch of batches) {
      signal?.throwIfAborted();
      await save(await analyseBatch(batch, { lane, repository, keepTexts }), filling);
      done += batch.length;
      onProgress?.(done, missing.length);
    }
  };
  const results = await Promise.allSettled(
    lanes.map((lane, i) =>
      work(lane, i === 0 ? huge : [])
        .then(() => work(lane, ordinary))
        .finally(lane.close),
    ),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

async function withSizes({ git }: Repository, entries: Entry[]): Promise<Sized[]> {
  const blobs = entries.map((entry) => entry.blob);
  const sizes = await blobSizes(git, blobs);
  return entries.map((entry, i) => ({ ...entry, size: sizes[i] ?? 0 }));
}

function shuffle(entries: Sized[]): void {
  const places = new Map(entries.map((entry) => [entry, Math.random()]));
  entries.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
}

function isTooLarge(entry: Sized): boolean {
  return !isCode(entry) && entry.size > LARGEST_TEXT_FILE;
}

async function analyseBatch(
  batch: Entry[],
  { lane, repository, keepTexts }: { lane: Lane; repository: Repository; keepTexts: boolean },
): Promise<Analysed[]> {
  const blobs = batch.map((entry) => entry.blob);
  const contents = await readBlobs(repository.git, blobs);
  const analyses = await lane.analyse(
    batch.map(({ blob, kind, distrust }) => ({
      bytes: contents.get(blob) ?? new Uint8Array(),
      kind,
      distrust,
      keepTexts,
    })),
  );
  return analyses.map((analysis, i) => ({ ...analysis, key: batch[i]?.key ?? '' }));
}

async function save(blobs: Analysed[], { cache, repository, spaces, signal }: Filling): Promise<void> {
  // Where one model serves both aspects, a function's text is embedded once.
  const embedded = new Map<string, Float32Array>();
  for (const aspect of ASPECTS) {
    const { model, vectors } = spaces[aspect];
    const wanted = blobs.filter((blob) => blob[aspect].length > 0);
    // Asked this late because another machine may be filling the same space.
    const stored = await vectors.keys(wanted.map(({ key }) => key));
    const lacking = wanted.filter(({ key }) => !stored.has(key));
    const textsOf = (blob: Analysis) => blob.texts.slice(0, blob[aspect].length);
    if (model) {
      if (model !== spaces.description.model) embedded.clear();
      const texts = [...new Set(lacking.flatMap(textsOf))].filter((text) => !embedded.has(text));
      for (const [i, vector] of (await model.embed(texts, signal)).entries()) embedded.set(texts[i] ?? '', vector);
    }
    const vectorsOf = (blob: Analysis) =>
      model ? textsOf(blob).flatMap((text) => embedded.get(text) ?? []) : blob[aspect];
    await vectors.put(lacking.map((blob) => ({ key: blob.key, vectors: vectorsOf(blob) })));
  }
  await cache.indexedBlobs.put(repository.id, blobs);
}
