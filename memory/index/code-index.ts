import { groupBy } from '../../config/group-by.ts';
import { Problem } from '../../config/problem.ts';
import { decodeText } from '../../config/text-file.ts';
import type { Chunk, Keywords } from '../../shapes/code/chunk.ts';
import type { Unchecked } from '../../shapes/code/findings.ts';
import { listFiles, readBlobs, sliceLines, type TreeFile } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import type { Match } from '../vectors/vector-store.ts';
import { isCode, toEntry } from './entry.ts';
import { excludedPaths } from './exclusions.ts';
import { type IndexerOptions, indexEntries } from './indexer.ts';
import type { Hit, IndexedFile, Located } from './located.ts';
import { type Aspect, COUNT_OF, type Spaces } from './spaces.ts';

/** Some files as the index sees them. */
export interface View {
  files: IndexedFile[];
  excluded: Unchecked[];
}

export type CodeIndex = ReturnType<typeof createCodeIndex>;

/**
 * A repository's code, keyed by git blob. Nothing in it is ever stale: a query names the files of one tree and sees
 * only their blobs, and a blob that is there already costs nothing.
 */
export function createCodeIndex(spaces: Spaces, options: IndexerOptions & { isHidden: IsHidden }) {
  const { cache, repository, isHidden, signal } = options;

  /** Indexes those of `files` that are new. One marked `distrust` is read even if it says that it is generated. */
  async function view(files: (TreeFile & { distrust?: boolean })[]): Promise<View> {
    const { excluded: byPath, handwritten } = await excludedPaths(repository.git, files, isHidden);
    const entries = files
      .filter((file) => !byPath.has(file.path))
      .map((file) => toEntry(file, file.distrust || handwritten.has(file.path)));
    const summaries = await indexEntries(entries, spaces, options);

    const result: View = { files: [], excluded: [...byPath].map(([file, reason]) => ({ file, reason })) };
    for (const entry of entries) {
      const summary = summaries.get(entry.key);
      // A damaged clone can lack a file's content. Only code is worth stopping for.
      if (!summary && !isCode(entry)) continue;
      if (!summary)
        throw new Problem('unavailable', `Cannot read ${entry.path} from git. Run \`git fsck\` to see why.`);
      if (summary.exclusion) result.excluded.push({ file: entry.path, reason: summary.exclusion });
      else result.files.push(Object.assign(entry, summary));
    }
    return result;
  }

  // What was made of a blob never changes, so it is read once.
  const chunksByKey = new Map<string, Chunk[]>();
  async function load(keys: string[]): Promise<void> {
    const unread = keys.filter((key) => !chunksByKey.has(key));
    if (unread.length === 0) return;
    for (const [key, chunks] of await cache.indexedBlobs.chunks(repository.id, unread)) chunksByKey.set(key, chunks);
  }

  async function chunksOf(files: IndexedFile[]): Promise<Located[]> {
    await load(files.map((file) => file.key));
    return files.flatMap((file) =>
      (chunksByKey.get(file.key) ?? []).map((chunk, position) => ({ ...chunk, file, position })),
    );
  }

  /** Turns matches into hits, one for each path at which the matched blob stands. */
  async function locate(lists: Match[][], files: IndexedFile[]): Promise<Hit[][]> {
    await load(lists.flat().map((match) => match.key));
    const filesByKey = groupBy(files, (file) => file.key);
    const toHits = ({ key, position, score }: Match): Hit[] => {
      const chunk = chunksByKey.get(key)?.[position];
      return chunk ? (filesByKey.get(key) ?? []).map((file) => ({ chunk: { ...chunk, file, position }, score })) : [];
    };
    return lists.map((list) => list.flatMap(toHits));
  }

  return {
    view,
    chunksOf,
    viewOf: async (tree: string): Promise<View> => view(await listFiles(repository.git, tree)),

    /** Whether descriptions are embedded by a model, which unlike the built-in embedder knows more than words. */
    knowsMeaning: spaces.description.model !== undefined,

    meaningOf: async (query: string): Promise<Float32Array | undefined> =>
      (await spaces.description.model?.embed([query], signal))?.[0],

    /** Inverse document frequency. A word that nothing holds counts as one that few do, since only its synonyms can match. */
    async rarities(terms: string[]): Promise<(term: string) => number> {
      const { total, holding } = await cache.keywords.frequencies(terms);
      return (term) => Math.log(1 + total / Math.max(holding.get(term) ?? 0, 2));
    },

    async keywordsOf(chunks: Located[]): Promise<[Located, Keywords][]> {
      const keywords = await cache.keywords.of(chunks.map(({ file, position }) => ({ blobId: file.id, position })));
      return chunks.flatMap((chunk, i) => (keywords[i] ? [[chunk, keywords[i]]] : []));
    },

    async vectorsOf(aspect: Aspect, chunks: Located[]): Promise<Float32Array[]> {
      const groups = await spaces[aspect].vectors.get(new Set(chunks.map((chunk) => chunk.file.key)));
      return chunks.map(({ file, position }) => {
        const vector = groups.get(file.key)?.[position];
        if (!vector)
          throw new Problem(
            'unavailable',
            `The index has no vector for a part of ${file.path}. Try again, which stores it.`,
          );
        return vector;
      });
    },

    async nearest(
      aspect: Aspect,
      queries: Float32Array[],
      search: { files: IndexedFile[]; limit: number; minimum: number },
    ): Promise<Hit[][]> {
      const among = new Set(search.files.filter((file) => file[COUNT_OF[aspect]] > 0).map((file) => file.key));
      return locate(
        await spaces[aspect].vectors.nearest(queries, { among, limit: search.limit, minimum: search.minimum }),
        search.files,
      );
    },

    async matching(
      queries: { terms: string[]; prefixes: string[] }[],
      { files, limit }: { files: IndexedFile[]; limit: number },
    ): Promise<Hit[][]> {
      const keyOf = new Map(files.map((file) => [file.id, file.key]));
      const blobIds = [...keyOf.keys()];
      const lists = await Promise.all(queries.map((query) => cache.keywords.matching({ ...query, blobIds, limit })));
      return locate(
        lists.map((list) => list.map((match) => ({ ...match, key: keyOf.get(match.blobId) ?? '' }))),
        files,
      );
    },

    eachHolding: cache.keywords.eachHolding,

    /** For each name, those of `files` that call something of that name. */
    async filesCalling(names: string[], files: IndexedFile[]): Promise<IndexedFile[][]> {
      const byBlob = groupBy(files, (file) => file.id);
      const blobIds = await Promise.all(names.map(cache.keywords.calling));
      return blobIds.map((ids) => ids.flatMap((id) => byBlob.get(id) ?? []));
    },

    importsOf: (files: IndexedFile[]) =>
      cache.indexedBlobs.imports(repository.id, new Set(files.map((file) => file.key))),

    async textOf(chunks: Located[]): Promise<string[]> {
      const blobs = await readBlobs(
        repository.git,
        chunks.map((chunk) => chunk.file.blob),
      );
      return chunks.map((chunk) => sliceLines(decodeText(blobs.get(chunk.file.blob) ?? new Uint8Array()), chunk));
    },
  };
}
