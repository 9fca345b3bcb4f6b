import path from 'node:path';
import { batchesOf } from '../../config/batches.ts';
import type { Scrub } from '../../config/secrets/scrub.ts';
import type { Cache } from '../../store/cache.ts';
import type { IndexedCommit } from '../../store/tables/caches/indexed-commits.ts';
import { HASH } from '../../workspace/git/ask-once.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { listEntries } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import { type Companion, companionsOf } from './companions.ts';
import { listCommits, readCommits, readingsFor } from './log.ts';
import { type PastCommit, toPast } from './past.ts';

interface HistoryOptions {
  cache: Cache;
  repository: Repository;
  isHidden: IsHidden;
  scrub: Scrub;
  signal?: AbortSignal;
}

/** A past commit as it is shown. Its files are those that are still there, by the names that they have now. */
export type Precedent = Pick<PastCommit, 'commit' | 'subject' | 'files'>;

export type History = ReturnType<typeof createHistory>;

/** Each batch is saved as it is read, and is short enough not to hold a server up. */
const BATCH = 500;

/**
 * A repository's commits, keyed by hash. Git says each time which of them a commit reaches, so a rewritten history, a
 * deepened clone and another branch need no care, and only commits that are new cost anything.
 */
export function createHistory({ cache, repository, isHidden, scrub, signal }: HistoryOptions) {
  const { git, id } = repository;

  async function fill(hashes: string[]): Promise<Map<string, IndexedCommit>> {
    // Whoever held the lock may have done the same work.
    const known = await cache.indexedCommits.get(id, hashes);
    const missing = hashes.filter((hash) => !known.has(hash));
    const readings = await readingsFor(git);
    for (const batch of batchesOf(missing, BATCH)) {
      const commits = await readCommits(git, batch, { readings, scrub, signal });
      await cache.indexedCommits.put(id, commits);
      for (const [hash, facts] of commits) known.set(hash, facts);
    }
    return known;
  }

  async function read(commit: string): Promise<PastCommit[]> {
    const [hashes, entries] = await Promise.all([listCommits(git, commit), listEntries(git, commit)]);
    const known = await cache.indexedCommits.get(id, hashes);
    const missing = hashes.filter((hash) => !known.has(hash));
    const added = missing.length > 0 ? await cache.exclusively(`history-${id}`, () => fill(missing)) : undefined;
    const commits = hashes.flatMap((hash): [string, IndexedCommit][] => {
      const facts = known.get(hash) ?? added?.get(hash);
      return facts ? [[hash, facts]] : [];
    });
    return toPast(commits, new Set(entries.map((entry) => entry.path)));
  }

  // A run asks about its base several times.
  let last: { commit: string; past: PastCommit[] } | undefined;
  async function pastOf(commit: string): Promise<PastCommit[]> {
    if (last?.commit === commit) return last.past;
    const past = await read(commit);
    if (HASH.test(commit)) last = { commit, past };
    return past;
  }

  /** The first `count` that may be shown. What is hidden or secret may have changed since they were indexed. */
  function show(commits: PastCommit[], count: number): Precedent[] {
    const shown: Precedent[] = [];
    for (const { commit, subject, files } of commits) {
      if (shown.length >= count) break;
      const hidden = files.filter(isHidden);
      const tellsOfHidden = hidden.some(
        (file) => hidden.length === files.length || subject.includes(path.basename(file)),
      );
      if (!tellsOfHidden)
        shown.push({ commit, subject: scrub(subject), files: files.filter((file) => !isHidden(file)) });
    }
    return shown;
  }

  return {
    /** All that `commit` reaches, itself too, newest first. Hidden files are among them until `show`. */
    pastOf,
    show,

    recent: async (commit: string, count: number): Promise<Precedent[]> => show(await pastOf(commit), count),

    companions: async (commit: string, files: string[]): Promise<Companion[]> =>
      companionsOf(await pastOf(commit), files).filter((found) => !isHidden(found.file) && !isHidden(found.with)),
  };
}
