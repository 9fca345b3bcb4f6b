import type { Scrub } from '../../config/secrets/scrub.ts';
import type { IndexedCommit } from '../../store/tables/caches/indexed-commits.ts';
import { HASH } from '../../workspace/git/ask-once.ts';
import type { Git } from '../../workspace/git/git.ts';
import { termsOf } from '../terms.ts';

/** Older commits are not read. */
export const MOST_COMMITS = 10_000;
/** A commit that changes more is an import, a move or a reformatting. */
const MOST_FILES = 100;
/** To tell which of N deleted files became which of N new ones, git compares every pair. */
const MOST_EDITED_RENAMES = 200;
const LONGEST_SUBJECT = 200;
const BODY_READ = 600;

const BOT = /\[bot\]|\bbot\b|\b(dependabot|renovate|greenkeeper|github-actions|pre-commit-ci)\b/i;
const TRAILER_OR_LINK = /^[\w-]+-(by|id|run|candidate):.*|https?:\/\/\S+/gim;

export function isBot(author: string): boolean {
  return BOT.test(author);
}

/**
 * The commits that `commit` reaches, newest first. A merge only repeats its branch's commits. One with no parent is an
 * import, or the edge of a shallow clone, where git would say that it added every file.
 */
export async function listCommits(git: Git, commit: string): Promise<string[]> {
  const limits = ['--min-parents=1', '--max-parents=1', `--max-count=${MOST_COMMITS}`];
  const listed = await git.text(['rev-list', ...limits, '--end-of-options', commit, '--']);
  return listed.match(/\w+/g) ?? [];
}

/** What a checkout holds of its old commits. Git would fetch what a partial clone lacks, one commit at a time. */
export type Holdings = 'everything' | 'trees' | 'commits';

export async function holdingsOf(git: Git): Promise<Holdings> {
  const filters = await git.probe(['config', '--get-regexp', '^remote\\..*\\.partialclonefilter$']);
  if (filters === undefined) return 'everything';
  return filters.includes('tree:') ? 'commits' : 'trees';
}

export async function readCommits(
  git: Git,
  hashes: string[],
  { holdings, scrub, signal }: { holdings: Holdings; scrub: Scrub; signal?: AbortSignal },
): Promise<Map<string, IndexedCommit>> {
  const renames = holdings === 'everything' ? ['-M', `-l${MOST_EDITED_RENAMES}`] : ['-M100%'];
  const command =
    holdings === 'commits'
      ? ['log', '--no-walk', '--no-show-signature']
      : ['diff-tree', '--always', '-r', '--name-status', ...renames];
  const output = await git.text([...command, '--stdin', '-z', '--format=%H%x00%an <%ae>%x00%s%x00%b'], {
    input: `${hashes.join('\n')}\n`,
    signal,
  });

  const fields = output.split('\0');
  let position = 0;
  const take = () => fields[position++] ?? '';
  const commits = new Map<string, IndexedCommit>();
  while (fields[position]) {
    const [hash, author, subject, body] = [take(), take(), take(), take()];
    const files: string[] = [];
    const renames: IndexedCommit['renames'] = [];
    // A path is only ever taken after its status, so it may look like anything.
    while (fields[position] && !HASH.test(fields[position] ?? '')) {
      const from = take().includes('R') ? take() : undefined;
      const file = take();
      files.push(file);
      if (from !== undefined) renames.push([from, file]);
    }
    commits.set(hash, {
      ...wordsOf(scrub(subject), scrub(body)),
      isBot: isBot(author),
      files: files.length > MOST_FILES ? [] : files,
      renames,
    });
  }
  return commits;
}

function wordsOf(subject: string, body: string): Pick<IndexedCommit, 'subject' | 'terms' | 'bodyTerms'> {
  const shown = subject.slice(0, LONGEST_SUBJECT).toWellFormed();
  const terms = new Set(termsOf(shown));
  const bodyTerms = new Set(termsOf(body.slice(0, BODY_READ).replace(TRAILER_OR_LINK, '')));
  return {
    subject: shown,
    terms: [...terms].join(' '),
    bodyTerms: [...bodyTerms].filter((term) => !terms.has(term)).join(' '),
  };
}
