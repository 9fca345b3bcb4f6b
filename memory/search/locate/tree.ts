import type { Phrase } from '../../../store/tables/caches/keywords.ts';
import { isTestFile } from '../../../workspace/test-files.ts';
import type { CodeIndex } from '../../index/code-index.ts';
import { isCode } from '../../index/entry.ts';
import type { IndexedFile } from '../../index/located.ts';

export type Role = 'source' | 'test' | 'docs' | 'other';

/** Where a phrase stands. Files and chunks go by their numbers in the tree. */
export interface Occurrences {
  chunks: number[];
  /** How many chunks of each file hold it. */
  counts: Map<number, number>;
  /** From 0 for a phrase that every source file holds, to 1 for one that none does. */
  rarity: number;
}

export type Tree = ReturnType<typeof openTree>;

const UNPARSED_SOURCE =
  /\.(c|cc|cpp|cxx|h|hh|hpp|cs|fs|rb|php|kt|scala|groovy|swift|m|mm|dart|exs?|erl|hs|ml|clj[cs]?|lua|pl|pm|r|jl|zig|nim|sol|vue|svelte|astro|tf)$/i;
const DOCS = /\.(rst|adoc)$|(^|\/)(docs?\/.*\.txt|README|CHANGELOG|CHANGES|NEWS)$/i;

function roleOf(file: IndexedFile): Role {
  if (isTestFile(file.path)) return 'test';
  if (isCode(file) || UNPARSED_SOURCE.test(file.path)) return 'source';
  return file.kind === 'prose' || DOCS.test(file.path) ? 'docs' : 'other';
}

/**
 * One commit's files, and the words in them. Every count is taken over these files alone: the index's own counts
 * include other branches and later commits.
 */
export function openTree(index: CodeIndex, files: IndexedFile[]) {
  const roles = files.map(roleOf);
  const hasSources = roles.includes('source');
  /** In a repository of documents or data, those stand in for the source. */
  const isSource = (file: number) => !hasSources || roles[file] === 'source';
  const sources = files.filter((_, file) => isSource(file));

  const firstChunks: number[] = [];
  const fileOfChunk = new Int32Array(files.reduce((sum, { chunkCount }) => sum + chunkCount, 0));
  const filesOfBlob = new Map<number, number[]>();
  let next = 0;
  files.forEach(({ id, chunkCount }, file) => {
    firstChunks.push(next);
    fileOfChunk.fill(file, next, next + chunkCount);
    next += chunkCount;
    if (!filesOfBlob.get(id)?.push(file)) filesOfBlob.set(id, [file]);
  });

  async function look(phrase: Phrase): Promise<Occurrences> {
    const chunks: number[] = [];
    const counts = new Map<number, number>();
    await index.eachHolding(phrase, (blobId, position) => {
      for (const file of filesOfBlob.get(blobId) ?? []) {
        chunks.push((firstChunks[file] ?? 0) + position);
        counts.set(file, (counts.get(file) ?? 0) + 1);
      }
    });
    let holders = 0;
    for (const file of counts.keys()) holders += Number(isSource(file));
    const odds = (sources.length - holders + 0.5) / (holders + 0.5);
    return { chunks, counts, rarity: Math.log1p(odds) / Math.log(2 + 2 * Math.max(sources.length, 1)) };
  }

  const found = new Map<string, Occurrences>();
  return {
    index,
    files,
    roles,
    isSource,
    sourceCount: sources.length,
    usualChunkCount: sources.reduce((sum, { chunkCount }) => sum + chunkCount, 0) / sources.length || 1,
    fileOfChunk,

    /** Of the functions in source files, the `count` with the highest `scores` above 0. */
    bestFunctions(scores: Float32Array, count: number): { file: IndexedFile; position: number }[] {
      const scored: { file: IndexedFile; position: number; score: number }[] = [];
      files.forEach((file, number) => {
        for (let position = 0; roles[number] === 'source' && position < file.functionCount; position++) {
          const score = scores[(firstChunks[number] ?? 0) + position] ?? 0;
          if (score > 0) scored.push({ file, position, score });
        }
      });
      return scored.sort((a, b) => b.score - a.score).slice(0, count);
    },

    /** By default, anywhere in a chunk's text. */
    async find(terms: string[], where: Partial<Phrase> = {}): Promise<Occurrences> {
      const phrase: Phrase = { terms, parts: ['name', 'comment', 'body'], ...where };
      const key = JSON.stringify(phrase);
      const occurrences = found.get(key) ?? (await look(phrase));
      found.set(key, occurrences);
      return occurrences;
    },

    /** Inverse document frequency over chunks, from 0 to about 1. */
    rarityAmongChunks: ({ chunks }: Occurrences) =>
      Math.log1p(fileOfChunk.length / (chunks.length + 1)) / Math.log(fileOfChunk.length + 2),
  };
}
