import { Problem } from '../../config/problem.ts';
import { type Git, splitRecords } from '../../workspace/git/git.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';

export interface Commit {
  hash: string;
  parents: string[];
  message: string;
  authoredAt: number;
}

/** The arguments of `git log` for `REF`, `FROM..TO` or `FROM..`, where an open end is the target. */
export async function revisionsOf(git: Git, range: string, target: string): Promise<string[]> {
  const ends = range.trim().split('..');
  if (ends.length > 2 || range.includes('...')) {
    throw new Problem('invalid', `"${range}" is not a range. Give a branch, or two commits as FROM..TO.`);
  }
  const tip = await resolveCommit(git, ends.at(-1) || target);
  return ends.length === 2 ? [tip, `^${await resolveCommit(git, ends[0] || target)}`] : [tip];
}

/** Newest first. */
export async function commitsIn(git: Git, revisions: string[]): Promise<Commit[]> {
  const options = ['-z', '--date-order', '--no-show-signature', '--no-notes', '--format=%at %H %P%n%B'];
  return splitRecords(await git.text(['log', ...options, ...revisions, '--'])).map((record) => {
    const [header = '', ...lines] = record.split('\n');
    const [seconds, hash = '', ...parents] = header.trim().split(' ');
    return { hash, parents, message: lines.join('\n').trim(), authoredAt: Number(seconds) * 1000 };
  });
}

/** The commits that the newest one reaches by first parents. Its merges are the ones that brought work in. */
export function mainLineOf(commits: Commit[]): Set<string> {
  const byHash = new Map(commits.map((commit) => [commit.hash, commit]));
  const line = new Set<string>();
  for (let commit = commits[0]; commit; commit = byHash.get(commit.parents[0] ?? '')) line.add(commit.hash);
  return line;
}

export function subjectOf({ message }: Commit): string {
  return message.split('\n', 1).join('').trim();
}
