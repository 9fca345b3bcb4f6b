import type { Scrub } from '../../config/secrets/scrub.ts';
import { decodeWithoutNul, isBinary } from '../../config/text-file.ts';
import { fingerprintOf } from '../../shapes/learning/lesson.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import type { Cut } from './entries.ts';
import { committedDocuments, type Source, savedDocuments, type Wanted } from './sources.ts';

export interface Entry extends Cut {
  path: string;
  fingerprint: string;
  /** From 0 for the oldest of its file to 1 for the newest. */
  recency: number;
}

const GROWS_AT_TOP = /(change|history|news|release)[^/]*$/i;
/** A glob may also match pictures and the like, which are passed over. */
const PROSE = /\.(md|mdc|mdx|markdown|txt|rst|adoc)$/i;
const DATE = /\b\d{4}-\d\d-\d\d\b/;

/**
 * The entries of the target and of the user's checkout, merged as git would: what either side has added since they
 * parted counts, and what either has deleted does not.
 */
export async function readEntries(
  { repository, scrub, ...wanted }: Wanted & { repository: Repository; scrub: Scrub },
  target: string,
  { withCheckout = true } = {},
): Promise<{ entries: Entry[]; warnings: string[] }> {
  const { git } = repository;
  // Most commands that open the memory read no notes, and need not load a Markdown parser.
  const { cutEntries } = await import('./entries.ts');
  const warnings = new Map<string, string>();
  const entriesOf = (sources: Source[]) =>
    sources.flatMap(({ path, bytes }) => {
      if (isBinary(bytes) && !PROSE.test(path)) return [];
      const { text, warning } = decodeWithoutNul(bytes, path);
      if (warning && !warnings.has(path)) warnings.set(path, warning);
      // Scrubbed before it is cut, since half a secret would not be recognised.
      return toEntries(path, cutEntries(scrub(text)));
    });
  const committedAt = async (commit?: string) => entriesOf(await committedDocuments(git, commit, wanted));

  const tip = await findCommit(git, target);
  if (!withCheckout) return { entries: await committedAt(tip), warnings: [...warnings.values()] };
  const fork = tip && (await git.probe(['merge-base', tip, 'HEAD']));
  const saved = entriesOf(await savedDocuments(repository, wanted));
  const committed = await committedAt(tip);
  // What the two had when they parted is past mending.
  const current = [...warnings.values()];
  const [isSaved, isCommitted] = [isAmong(saved), isAmong(committed)];
  const isOld = fork === tip ? isCommitted : isAmong(await committedAt(fork));

  const entries = [
    ...saved.filter((entry) => isCommitted(entry) || !isOld(entry)),
    ...committed.filter((entry) => !isSaved(entry) && !isOld(entry)),
  ];
  return { entries, warnings: current };
}

function isAmong(entries: Entry[]): (entry: Entry) => boolean {
  const fingerprints = new Set(entries.map(({ fingerprint }) => fingerprint));
  return ({ fingerprint }) => fingerprints.has(fingerprint);
}

function toEntries(path: string, cuts: Cut[]): Entry[] {
  const oldestFirst = isNewestFirst(path, cuts) ? cuts.toReversed() : cuts;
  return oldestFirst.map((cut, i) => ({
    ...cut,
    path,
    fingerprint: fingerprintOf(cut.text),
    recency: (i + 1) / cuts.length,
  }));
}

/** Its dates tell, and failing those its name. */
function isNewestFirst(path: string, cuts: Cut[]): boolean {
  const dates = cuts.flatMap(({ context, text }) => DATE.exec([...context, text.slice(0, 20)].join(' '))?.[0] ?? []);
  const [first = '', last = ''] = [dates[0], dates.at(-1)];
  return first === last ? GROWS_AT_TOP.test(path) : first > last;
}
