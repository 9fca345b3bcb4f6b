import { decodeText } from '../../config/text-file.ts';
import type { Place } from '../../store/shapes/attempt.ts';
import type { Chunk } from '../../store/shapes/chunk.ts';
import type { Store } from '../../store/store.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { listFiles, readBlobs, type TreeFile } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import { STRUCTURE } from '../embedders/structure.ts';
import { WORDS } from '../embedders/words.ts';
import type { Match, VectorStore } from '../vectors/vector-store.ts';
import { analyse } from './analyse.ts';
import { type SourceFile, toSourceFile } from './indexable.ts';

/** A chunk at one of its paths. */
export interface Located extends Chunk {
  file: SourceFile;
  position: number;
}

export interface Hit {
  chunk: Located;
  score: number;
}

type Aspect = 'structure' | 'description';

const FILES_PER_BATCH = 100;

export function placeOf({ file, symbol, startLine, endLine }: Located): Place {
  return { file: file.path, symbol, startLine, endLine };
}

export type CodeIndex = ReturnType<typeof createCodeIndex>;

/**
 * A repository's functions, keyed by git blob. Nothing in it is ever stale: a query names the files of one tree,
 * and sees only their blobs.
 */
export function createCodeIndex(options: {
  store: Store;
  repository: Repository;
  vectors: VectorStore;
  isHidden: IsHidden;
}) {
  const { store, repository, vectors, isHidden } = options;
  const spaces = { structure: vectors.space(STRUCTURE), description: vectors.space(WORDS) };

  /** Indexes those of `files` that are new, and returns the ones that the index reads. */
  async function add(files: TreeFile[]): Promise<SourceFile[]> {
    const sources = files.flatMap((file) => (isHidden(file.path) ? [] : (toSourceFile(file) ?? [])));
    const known = await store.indexedBlobs.keys(repository.id);
    const missing = sources.filter((file) => !known.has(file.key));

    for (let start = 0; start < missing.length; start += FILES_PER_BATCH) {
      const batch = missing.slice(start, start + FILES_PER_BATCH);
      const blobs = await readBlobs(
        repository.git,
        batch.map((file) => file.blob),
      );
      const analysed = await Promise.all(
        batch.map(async ({ key, blob, language }) => ({
          key,
          ...(await analyse(language, blobs.get(blob) ?? Buffer.alloc(0))),
        })),
      );
      await spaces.structure.put(analysed.map(({ key, structure }) => ({ key, vectors: structure })));
      await spaces.description.put(analysed.map(({ key, description }) => ({ key, vectors: description })));
      await store.indexedBlobs.put(repository.id, analysed);
    }
    return sources;
  }

  async function chunksOf(files: SourceFile[]): Promise<Located[]> {
    const chunks = await store.indexedBlobs.chunks(
      repository.id,
      files.map((file) => file.key),
    );
    return files.flatMap((file) =>
      (chunks.get(file.key) ?? []).map((chunk, position) => ({ ...chunk, file, position })),
    );
  }

  return {
    add,
    chunksOf,

    /** Brings the index up to `tree`, and returns that tree's files. */
    sync: async (tree: string): Promise<SourceFile[]> => add(await listFiles(repository.git, tree)),

    async vectorsOf(aspect: Aspect, chunks: Located[]): Promise<Float32Array[]> {
      const groups = await spaces[aspect].get(new Set(chunks.map((chunk) => chunk.file.key)));
      return chunks.map(({ file, position }) => {
        const vector = groups.get(file.key)?.[position];
        if (!vector) throw new Error(`The index has no vector for a function of ${file.path}.`);
        return vector;
      });
    },

    async nearest(
      aspect: Aspect,
      queries: Float32Array[],
      search: { files: SourceFile[]; limit: number; minimum: number },
    ) {
      const matches = await spaces[aspect].nearest(queries, {
        ...search,
        among: new Set(search.files.map((file) => file.key)),
      });
      const matchedKeys = new Set(matches.flat().map((match) => match.key));
      const chunks = await chunksOf(search.files.filter((file) => matchedKeys.has(file.key)));
      const toHits = ({ key, position, score }: Match): Hit[] =>
        chunks
          .filter((chunk) => chunk.file.key === key && chunk.position === position)
          .map((chunk) => ({ chunk, score }));
      return matches.map((list) => list.flatMap(toHits));
    },

    async textOf(chunks: Located[]): Promise<string[]> {
      const blobs = await readBlobs(
        repository.git,
        chunks.map((chunk) => chunk.file.blob),
      );
      return chunks.map(({ file, startLine, endLine }) =>
        decodeText(blobs.get(file.blob) ?? Buffer.alloc(0))
          .split('\n')
          .slice(startLine - 1, endLine)
          .join('\n'),
      );
    },
  };
}
