// Which commits are replayed, and what counts as their answer. This was fixed before anything was tuned.
import { isBot } from '../../memory/history/log.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { isTestFile } from '../../workspace/test-files.ts';

export interface Replayed {
  commit: string;
  parent: string;
  subject: string;
  /** The files of the parent that it changes, deletes or moves. Nothing could name a file that it adds. */
  changed: string[];
  sources: string[];
}

export const MOST_SOURCES = 5;

/** Code in a parsed language, outside tests. Examples, benchmarks and build scripts count. */
export function isSource(file: string): boolean {
  return languageOf(file) !== undefined && !isTestFile(file);
}

export function isScored({ sources }: Replayed): boolean {
  return sources.length >= 1 && sources.length <= MOST_SOURCES;
}

/**
 * The newest commits that are no merge, revert or bot's, back to the one that makes `count` of them scored. None is
 * left out for a subject that says little.
 */
export async function latestCommits(git: Git, count: number): Promise<Replayed[]> {
  const format = '--format=%H%x00%P%x00%an <%ae>%x00%s';
  const log = await git.text(['log', '--min-parents=1', '--max-parents=1', format, 'HEAD', '--']);
  const commits: Replayed[] = [];
  for (const line of log.split('\n')) {
    const [commit = '', parent = '', author = '', subject = ''] = line.split('\0');
    if (!commit || isBot(author) || /^revert\b/i.test(subject)) continue;
    const changed = (await changedFiles(git, parent, commit)).filter((file) => file.before).map((file) => file.path);
    commits.push({ commit, parent, subject, changed, sources: changed.filter(isSource) });
    if (commits.filter(isScored).length === count) break;
  }
  return commits;
}
