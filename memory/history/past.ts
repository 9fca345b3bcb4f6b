import type { IndexedCommit } from '../../store/tables/caches/indexed-commits.ts';

/** A commit as a later one sees it: `files` are those that are still there, by the names that they have now. */
export interface PastCommit extends Pick<IndexedCommit, 'subject' | 'terms' | 'bodyTerms' | 'files'> {
  commit: string;
  /** How many files it changed, with those that are gone. */
  size: number;
}

/** The commits of people, newest first as given, with their files followed through every later rename. */
export function toPast(commits: Iterable<[string, IndexedCommit]>, present: Set<string>): PastCommit[] {
  const nameNow = new Map<string, string>();
  const past: PastCommit[] = [];
  for (const [commit, { subject, terms, bodyTerms, isBot, files, renames }] of commits) {
    const now = (file: string) => nameNow.get(file) ?? file;
    if (!isBot) past.push({ commit, subject, terms, bodyTerms, size: files.length, files: files.map(now) });
    for (const [from, to] of renames.map(([from, to]) => [from, now(to)] as const)) nameNow.set(from, to);
  }

  // A branch that began before a rename goes on using the old name, in commits that are newer than the rename.
  const standing = (file: string) => (present.has(file) ? file : (nameNow.get(file) ?? file));
  for (const commit of past) {
    const files = commit.files.map(standing).filter((file) => present.has(file));
    commit.files = files.length > 1 ? [...new Set(files)] : files;
  }
  return past;
}
