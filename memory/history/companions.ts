import type { PastCommit } from './past.ts';

/** `file` was in `together` of the last `of` commits that changed `with`. */
export interface Companion {
  file: string;
  with: string;
  together: number;
  of: number;
}

/** Habits change, so only a file's latest commits count. */
const LATEST = 10;
const LEAST_TOGETHER = 4;
const LEAST_SHARE = 5 / 6;
/** Files that meet in a larger commit meet by chance. */
export const LARGEST_TELLING_COMMIT = 30;

/** The files that nearly always change with one of `files` and are not among them, the surest first. */
export function companionsOf(past: PastCommit[], files: string[]): Companion[] {
  const commitsOf = new Map(files.map((file): [string, PastCommit[]] => [file, []]));
  for (const commit of past.filter(({ size }) => size <= LARGEST_TELLING_COMMIT)) {
    for (const file of commit.files) commitsOf.get(file)?.push(commit);
  }

  const found: Companion[] = [];
  for (const [changed, commits] of commitsOf) {
    const latest = commits.slice(0, LATEST);
    const counts = new Map<string, number>();
    for (const file of latest.flatMap((commit) => commit.files)) counts.set(file, (counts.get(file) ?? 0) + 1);
    for (const [file, together] of counts) {
      const companion = { file, with: changed, together, of: latest.length };
      const isHabit = together >= LEAST_TOGETHER && together / latest.length >= LEAST_SHARE;
      if (isHabit && !commitsOf.has(file)) found.push(companion);
    }
  }
  found.sort((a, b) => sureness(b) - sureness(a));
  return found.filter((companion) => companion === found.find(({ file }) => file === companion.file));
}

/** 10 of 10 is surer than 5 of 5. */
function sureness({ together, of }: Companion): number {
  return together / (of + 1);
}
