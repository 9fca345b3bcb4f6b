import { blob, index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { flag, json, serial } from './columns.ts';
import { repositoryId } from './runs.ts';

/** What tells whether two checkouts are of one repository. */
export interface Ties {
  /** Its git folder, then each that it was cloned from, as far as its home. A shared one makes them the same. */
  sources: string[];
  /** The folders that its home was cloned from. Forks share those too. */
  ancestors: string[];
  /** The address of its remote, or the bare repository that serves as one. */
  home: string | null;
  hasRemote: boolean;
  isLinkedWorktree: boolean;
}

export const checkouts = sqliteTable(
  'checkouts',
  {
    id: serial(),
    repositoryId: repositoryId(),
    path: text().notNull(),
    /** Of its `.git`: a move keeps it, and whatever takes the path next has another. Null if the disk cannot tell. */
    stamp: text(),
    /** When git's configuration had last changed, as `ties` were read. */
    configuredAt: integer(),
    /** Null for one that was gone before Burnish knew more than paths. */
    ties: json<Ties>(),
    /** Where its default branch was last seen. */
    tip: text(),
    /** It is gone, and another checkout has taken over its runs. */
    retired: flag(),
    /** The last of `keptCommits` that it has been given. Null until its own have been kept. */
    lastKept: integer(),
  },
  (table) => [index('checkouts_by_path').on(table.path), index('checkouts_by_repository').on(table.repositoryId)],
);

/** The commits that the record speaks of. Of several rows for one ref, the newest counts. */
export const keptCommits = sqliteTable(
  'kept_commits',
  {
    seq: serial(),
    repositoryId: repositoryId(),
    commit: text().notNull(),
    parent: text(),
    ref: text(),
    pack: text().notNull(),
  },
  (table) => [index('kept_commits_by_repository').on(table.repositoryId)],
);

/** Git packs, in parts that are small enough for a row. */
export const keptPacks = sqliteTable(
  'kept_packs',
  { seq: serial(), pack: text().notNull(), part: blob({ mode: 'buffer' }).notNull() },
  (table) => [index('kept_packs_by_name').on(table.pack)],
);
