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
  // A clone that has lost an old commit can still be worked in.
  const listed = await git.probe(['rev-list', ...limits, '--end-of-options', commit, '--']);
  return listed?.match(/\w+/g) ?? [];
}

const CHANGES = ['diff-tree', '--always', '-r', '--name-status'];
/** Ways to read commits, by what each needs of them: their files' contents, their trees, or only their messages. */
const READINGS = [
  [...CHANGES, '-M', `-l${MOST_EDITED_RENAMES}`],
  [...CHANGES, '-M100%'],
  ['log', '--no-walk', '--no-show-signature'],
];

/** Those that a checkout allows, the fullest first. Git would fetch what a partial clone lacks, a commit at a time. */
export async function readingsFor(git: Git): Promise<string[][]> {
  const filters = await git.probe(['config', '--get-regexp', '^remote\\..*\\.partialclonefilter$']);
  if (filters === undefined) return READINGS;
  return READINGS.slice(filters.includes('tree:') ? 2 : 1);
}

/** A reading fails where a clone has lost an old object. The next needs fewer. */
export async function readCommits(
  git: Git,
  hashes: string[],
  { readings, scrub, signal }: { readings: string[][]; scrub: Scrub; signal?: AbortSignal },
): Promise<Map<string, IndexedCommit>> {
  const input = `${hashes.join('\n')}\n`;
  for (const reading of readings) {
    const output = await git.probe([...reading, '--stdin', '-z', '--format=%H%x00%an <%ae>%x00%s%x00%b'], {
      input,
      signal,
    });
    if (output !== undefined) return parseCommits(output, scrub);
  }
  return new Map();
}

function parseCommits(output: string, scrub: Scrub): Map<string, IndexedCommit> {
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
