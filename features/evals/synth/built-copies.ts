// A build that is committed, as in dist/, would show the Coder the original of a broken function.
import { batchesByBytes } from '../../../config/batches.ts';
import { groupBy } from '../../../config/group-by.ts';
import type { Project } from '../../../jobs/project.ts';
import { excludedPaths } from '../../../memory/index/exclusions.ts';
import { sum } from '../../../rewards/maths/mean.ts';
import { blobSizes, listFiles, readBlobs } from '../../../workspace/git/trees.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import type { SourceFunction } from './sources.ts';

/** A shorter line stands in other code by chance. */
const TELLING_LINE = 16;
const LARGEST_FILE = 10_000_000;

/** The functions of which a generated file has most of the lines, each with that file. */
export async function builtCopiesOf(project: Project, tree: string, functions: SourceFunction[]) {
  const copies = new Map<SourceFunction, string>();
  const bodies = new Map(functions.map((one) => [one, gistsOf(bodyOf(one))]));
  const byGist = groupBy(
    [...bodies].flatMap(([one, gists]) => gists.map((gist) => ({ one, gist }))),
    ({ gist }) => gist,
  );
  for await (const [path, text] of generatedCode(project, tree)) {
    const shared = gistsOf(text).flatMap((gist) => byGist.get(gist) ?? []);
    for (const [one, found] of groupBy(shared, (line) => line.one)) {
      const whole = sum(bodies.get(one)?.map(({ length }) => length) ?? []);
      if (2 * sum(found.map(({ gist }) => gist.length)) > whole) copies.set(one, path);
    }
  }
  return copies;
}

function bodyOf({ source, blocks, end }: SourceFunction): string {
  return source.text.slice(blocks[0]?.start ?? end, end);
}

/** The lines, without what a bundler lays out in its own way. */
function gistsOf(code: string): string[] {
  const gists = code.split('\n').map((line) => line.replace(/[\s;'"]/g, ''));
  return [...new Set(gists.filter(({ length }) => length >= TELLING_LINE))];
}

async function* generatedCode({ repository: { git }, isHidden }: Project, tree: string) {
  const code = (await listFiles(git, tree)).filter(({ path }) => languageOf(path));
  const { excluded } = await excludedPaths(git, code, isHidden);
  const generated = code.filter(({ path }) => excluded.get(path) === 'generated');
  const blobsOf = (files: typeof code) => files.map(({ blob }) => blob);
  const sizes = await blobSizes(git, blobsOf(generated));
  const sized = generated
    .map((file, i) => ({ ...file, size: sizes[i] ?? 0 }))
    .filter(({ size }) => size <= LARGEST_FILE);
  for (const batch of batchesByBytes(sized, ({ size }) => size, { bytes: LARGEST_FILE })) {
    const blobs = await readBlobs(git, blobsOf(batch));
    for (const { path, blob } of batch) yield [path, blobs.get(blob)?.toString() ?? ''] as const;
  }
}
