import { batchesByBytes } from '../../../config/batches.ts';
import { decodeText } from '../../../config/text-file.ts';
import type { RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import { readBlobs } from '../../../workspace/git/trees.ts';
import type { Corpus, Drop } from '../examples/example.ts';
import { type FilePatch, keyOf, readPatches, sizesOf, survey } from './diffs.ts';
import { scrubPatch } from './secret-lines.ts';

/** A change as a dataset may show it: with no hidden file, no acceptance test and no secret. */
export interface Change {
  patch: string;
  files: { path: string; text: string }[];
}

/** What git holds about one run. */
export interface Code {
  changeOf(range: Range): Change | Drop;
  /** Undefined for a file that is hidden, absent or too large. */
  textOf(commit: string, path: string): string | undefined;
}

/** What is needed about a run: its changes, and at which commits to read the files that they touch. */
export interface Wanted {
  run: RunRecord;
  ranges: Range[];
  commits: string[];
}

const MOST_BYTES_OF_CHANGE = 4_000_000;
const MOST_BYTES_OF_FILE = 2_000_000;
const BYTES_AT_ONCE = 4_000_000;

/** Reads many runs' code with a few git processes, and holds only a few megabytes of it at a time. */
export async function* withCode(corpus: Corpus, wanted: Wanted[]): AsyncIterable<[RunRecord, Code]> {
  const { git, archive } = corpus.repository;
  const allRanges = wanted.flatMap(({ ranges }) => ranges);
  await archive?.provide(allRanges.map(({ to }) => to));
  const touched = await survey(git, allRanges);
  const bytesOf = (key: string) => touched.get(key)?.reduce((sum, file) => sum + file.bytes, 0) ?? 0;
  const plans = wanted.map(({ run, ranges, commits }) => {
    const keys = ranges.map(keyOf).filter((key) => touched.has(key) && bytesOf(key) <= MOST_BYTES_OF_CHANGE);
    const paths = [
      ...keys.flatMap((key) => touched.get(key) ?? []).map((file) => file.path),
      ...run.attempts.flatMap((attempt) => attempt.duplicates).map(({ original }) => original.file),
    ];
    const visible = [...new Set(paths)].filter((path) => !corpus.isHidden(path));
    return { run, keys, names: [...new Set(commits)].flatMap((commit) => visible.map((path) => `${commit}:${path}`)) };
  });
  const allNames = plans.flatMap(({ names }) => names);
  const sizes = await sizesOf(git, 'blob', allNames);
  const isReadable = (name: string) => (sizes.get(name) ?? Number.POSITIVE_INFINITY) <= MOST_BYTES_OF_FILE;
  const weigh = ({ keys, names }: (typeof plans)[number]) =>
    [...keys.map(bytesOf), ...names.map((name) => sizes.get(name) ?? 0)].reduce((sum, bytes) => sum + bytes, 0);

  for (const batch of batchesByBytes(plans, weigh, { bytes: BYTES_AT_ONCE })) {
    const [patches, blobs] = await Promise.all([
      readPatches(git, [...new Set(batch.flatMap(({ keys }) => keys))]),
      readBlobs(git, batch.flatMap(({ names }) => names).filter(isReadable)),
    ]);
    const textOf = (commit: string, path: string) => {
      const bytes = blobs.get(`${commit}:${path}`);
      return bytes && decodeText(bytes);
    };
    for (const { run } of batch) {
      const changeOf = (range: Range): Change | Drop => {
        if (run.mergedOn.includes(range.from)) return 'merge';
        const files = patches.get(keyOf(range));
        if (!files) return touched.has(keyOf(range)) ? 'too-large' : 'commit-gone';
        return toChange(corpus, run, { files, originalOf: (path) => textOf(range.from, path) ?? '' });
      };
      yield [run, { changeOf, textOf }];
    }
  }
}

function toChange(
  { isHidden, isBookkeeping, scrub }: Corpus,
  { acceptance, scored }: RunRecord,
  patch: { files: FilePatch[]; originalOf(path: string): string },
): Change | Drop {
  const files: Change['files'] = [];
  for (const { path, text } of patch.files) {
    if (isHidden(path) || acceptance.some((file) => file.path === path)) continue;
    // Its issue numbers, names and hashes cannot be foreseen from a commit's message.
    if (scored && isBookkeeping(path)) continue;
    if (text === undefined) return 'not-text';
    files.push({ path, text: scrubPatch(text, patch.originalOf(path), scrub) });
  }
  return files.length === 0 ? 'empty' : { files, patch: files.map((file) => file.text).join('') };
}
