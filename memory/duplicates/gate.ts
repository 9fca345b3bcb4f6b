import type { Duplicate } from '../../store/shapes/attempt.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { isTestFile } from '../../workspace/test-files.ts';
import { type CodeIndex, type Hit, type Located, placeOf } from '../index/code-index.ts';
import { cosine, withRoundingSlack } from '../vectors/cosine.ts';
import { type Embedded, identityOf, traceLineage } from './lineage.ts';

interface Pair {
  copy: Located;
  original: Located;
  similarity: number;
}

export interface Findings {
  duplicates: Duplicate[];
  /** For each new function that is no duplicate, the existing ones that are described most like it. */
  suggestions: Duplicate[][];
}

const MATCHES_PER_FUNCTION = 20;
const SUGGESTIONS_PER_FUNCTION = 5;

/** Looks up the functions that a change adds or edits among all the functions of its result. */
export async function findDuplicates(
  range: Range,
  { git, index, threshold }: { git: Git; index: CodeIndex; threshold: number },
): Promise<Findings> {
  const files = (await index.sync(range.to)).filter((file) => !isTestFile(file.path));
  const changes = (await changedFiles(git, range.from, range.to)).filter((file) => !isTestFile(file.path));
  const embedded = async (chunks: Located[]): Promise<Embedded[]> => {
    const vectors = await index.vectorsOf('structure', chunks);
    return chunks.map((chunk, i) => ({ ...chunk, vector: vectors[i] as Float32Array }));
  };
  const functionsOn = async (side: 'before' | 'after') => {
    const blobs = changes.flatMap((change) => (change[side] ? [{ path: change.path, blob: change[side] }] : []));
    return embedded(await index.chunksOf(await index.add(blobs)));
  };
  const after = await functionsOn('after');
  const earlierSelves = traceLineage(await functionsOn('before'), after, threshold);
  const touched = after.filter((fn) => !fn.trivial && earlierSelves.get(fn)?.digest !== fn.digest);

  const inChange = new Map(after.map((fn) => [identityOf(fn), fn]));
  const rank = new Map(touched.map((fn, i) => [identityOf(fn), earlierSelves.has(fn) ? i : touched.length + i]));
  const isOlder = (other: Located, fn: Located) =>
    (rank.get(identityOf(other)) ?? -1) < (rank.get(identityOf(fn)) ?? -1);
  const canBeOriginal = (fn: Located) => (hit: Hit) =>
    !hit.chunk.trivial && !overlaps(fn, hit.chunk) && isOlder(hit.chunk, fn);

  const wasAlike = async (fn: Embedded, other: Located): Promise<boolean> => {
    const changedOther = inChange.get(identityOf(other));
    const otherBefore = changedOther ? earlierSelves.get(changedOther) : (await embedded([other]))[0];
    const before = earlierSelves.get(fn);
    return !!before && !!otherBefore && cosine(before.vector, otherBefore.vector) >= withRoundingSlack(threshold);
  };

  const search = { files, limit: MATCHES_PER_FUNCTION };
  const alike = await index.nearest(
    'structure',
    touched.map((fn) => fn.vector),
    { ...search, minimum: threshold },
  );
  const duplicates: Pair[] = [];
  for (const [i, fn] of touched.entries()) {
    if (duplicates.some(({ copy }) => overlaps(copy, fn))) continue;
    const hits = (alike[i] ?? []).filter(canBeOriginal(fn));
    hits.sort((a, b) => Number(rank.has(identityOf(a.chunk))) - Number(rank.has(identityOf(b.chunk))));
    for (const { chunk, score } of hits) {
      if (await wasAlike(fn, chunk)) continue;
      duplicates.push({ copy: fn, original: chunk, similarity: score });
      break;
    }
  }

  const fresh = touched.filter((fn) => !earlierSelves.has(fn) && !duplicates.some(({ copy }) => overlaps(copy, fn)));
  const described = await index.nearest('description', await index.vectorsOf('description', fresh), {
    ...search,
    minimum: 0.15,
  });
  const suggestions: Pair[][] = [];
  for (const [i, fn] of fresh.entries()) {
    const hits = (described[i] ?? []).filter(({ chunk }) => !rank.has(identityOf(chunk)) && !overlaps(fn, chunk));
    const originals = await embedded(hits.slice(0, SUGGESTIONS_PER_FUNCTION).map((hit) => hit.chunk));
    const pairs = originals.map((original) => ({ copy: fn, original, similarity: cosine(fn.vector, original.vector) }));
    if (pairs.length > 0) suggestions.push(pairs);
  }
  return { duplicates: duplicates.map(toDuplicate), suggestions: suggestions.map((pairs) => pairs.map(toDuplicate)) };
}

function toDuplicate({ copy, original, similarity }: Pair): Duplicate {
  return { ...placeOf(copy), similarity: Number(similarity.toFixed(4)), original: placeOf(original) };
}

/** True of a function and itself, and of one that lies inside the other. */
function overlaps(a: Located, b: Located): boolean {
  return a.file.path === b.file.path && a.startLine <= b.endLine && b.startLine <= a.endLine;
}
