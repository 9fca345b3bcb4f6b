import { decodeText } from '../../config/text-file.ts';
import { patchWithoutContext, type Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { toLines, unquotePath } from '../../workspace/git/quoting.ts';
import { readObjects, type TreeFile } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import { extensionsOf, type Language } from '../../workspace/syntax.ts';
import { excludedPaths } from '../index/exclusions.ts';

export interface Checkout {
  git: Git;
  isHidden: IsHidden;
}

export interface Source extends TreeFile {
  text: string;
}

/** What a change does to one file. A renamed file has two paths, and an added or deleted one has one side. */
export interface Edit<Side = Source> {
  before?: Side;
  after?: Side;
  /** Line numbers in `after`. */
  added: Set<number>;
  /** Line numbers in `before`. */
  removed: Set<number>;
}

type Patched = Edit<TreeFile> & { commit: string };

/** The edits to the team's own files in these languages. */
export async function editsIn(checkout: Checkout, { from, to }: Range, languages: Language[]): Promise<Edit[]> {
  const patch = await patchWithoutContext(checkout.git, [from, to, '--', ...pathspecsOf(languages)]);
  return withTexts(checkout, parsePatch(patch));
}

/** The same for each of many commits, against its parent. */
export async function editsOf(checkout: Checkout, commits: string[], languages: Language[]) {
  const patch = await patchWithoutContext(checkout.git, ['--stdin', '--', ...pathspecsOf(languages)], toLines(commits));
  const edits = await withTexts(checkout, parsePatch(patch));
  return commits.map((commit) => ({ commit, edits: edits.filter((edit) => edit.commit === commit) }));
}

function pathspecsOf(languages: Language[]): string[] {
  return languages.flatMap(extensionsOf).map((extension) => `:(top,icase)*${extension}`);
}

function parsePatch(patch: string): Patched[] {
  const edits: Patched[] = [];
  let commit = '';
  let blobs: string[] = [];
  let headed: Patched | undefined;
  const sideOf = (name: string, blob = ''): TreeFile | undefined =>
    name === '/dev/null' ? undefined : { path: unquotePath(name.replace(/\t$/, '')).slice(2), blob };

  for (const line of patch.split('\n')) {
    if (/^[0-9a-f]{40,64}$/.test(line)) commit = line;
    else if (line.startsWith('index ')) {
      blobs = line.split(/ |\.\./).slice(1, 3);
      headed = { commit, added: new Set(), removed: new Set() };
    } else if (headed && line.startsWith('--- ')) headed.before = sideOf(line.slice(4), blobs[0]);
    else if (headed && line.startsWith('+++ ')) {
      edits.push({ ...headed, after: sideOf(line.slice(4), blobs[1]) });
      // From here on, a line that starts so is the file's own.
      headed = undefined;
    } else if (line.startsWith('@@ ')) {
      const [, removed = '', added = ''] = line.split(' ', 3);
      addLines(edits.at(-1)?.removed, removed);
      addLines(edits.at(-1)?.added, added);
    }
  }
  return edits;
}

/** `stretch` is as in a hunk's header: `+12,3`, or `+12` for one line. */
function addLines(lines: Set<number> | undefined, stretch: string): void {
  const [start = 0, count = 1] = stretch.slice(1).split(',').map(Number);
  for (let line = start; line < start + count; line++) lines?.add(line);
}

async function withTexts({ git, isHidden }: Checkout, edits: Patched[]): Promise<(Edit & { commit: string })[]> {
  const sides = edits.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  if (sides.length === 0) return [];
  const { excluded } = await excludedPaths(git, sides, isHidden);
  const own = sides.filter(({ path }) => !excluded.has(path));
  const contents = await readObjects(git, [...new Set(own.map(({ blob }) => blob))]);

  const read = (side: TreeFile | undefined): Source | undefined => {
    const bytes = side && !excluded.has(side.path) && contents.get(side.blob);
    return bytes ? { ...side, text: decodeText(bytes) } : undefined;
  };
  return edits.map((edit) => ({ ...edit, before: read(edit.before), after: read(edit.after) }));
}
