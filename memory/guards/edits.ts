import { decodeText } from '../../config/text-file.ts';
import { patchWithoutContext, type Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { toLines, unquotePath } from '../../workspace/git/quoting.ts';
import { listFiles, readObjects, readTexts, type TreeFile } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import { extensionsOf, type Language } from '../../workspace/syntax.ts';
import { excludedPaths, readAttributes, writtenByProgram } from '../index/exclusions.ts';
import type { Stretch } from './matcher/messages.ts';

export interface Checkout {
  git: Git;
  isHidden: IsHidden;
}

interface PatchedFile extends TreeFile {
  /** Each hunk with the line above and below it. So the same unchanged code is near on both sides of an edit. */
  near: Stretch[];
}

export interface Source extends PatchedFile {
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

export interface GuardedChange extends Range {
  /**
   * For a change by the Coder: the last commit that people made. The Coder then cannot waive a guard with a comment,
   * or make a file pass for generated or vendored, by a header or by its name.
   */
  trusted?: string;
}

type Patched = Edit<PatchedFile> & { commit: string };

/** The edits to the team's own files in these languages. */
export async function editsIn(
  checkout: Checkout,
  { from, to, trusted }: GuardedChange,
  languages: Language[],
): Promise<Edit[]> {
  const patch = await patchWithoutContext(checkout.git, [from, to, '--', ...pathspecsOf(languages)]);
  return withTexts(checkout, parsePatch(patch), trusted);
}

/** The same for each of many commits, against its first parent. */
export async function editsOf(checkout: Checkout, commits: string[], languages: Language[]) {
  const patch = await patchWithoutContext(
    checkout.git,
    ['--stdin', '--diff-merges=first-parent', '--', ...pathspecsOf(languages)],
    toLines(commits),
  );
  const edits = await withTexts(checkout, parsePatch(patch));
  return commits.map((commit) => ({ commit, edits: edits.filter((edit) => edit.commit === commit) }));
}

/** Those of `files` that are the team's own, each as the `after` of an edit that names no lines. */
export async function wholeFiles(checkout: Checkout, files: TreeFile[]): Promise<Edit[]> {
  const none = new Set<number>();
  const edits = files.map((file) => ({ commit: '', after: { ...file, near: [] }, added: none, removed: none }));
  return (await withTexts(checkout, edits)).filter(({ after }) => after);
}

function pathspecsOf(languages: Language[]): string[] {
  return languages.flatMap(extensionsOf).map((extension) => `:(top,icase)*${extension}`);
}

function parsePatch(patch: string): Patched[] {
  const edits: Patched[] = [];
  let commit = '';
  let blobs: string[] = [];
  let headed: Patched | undefined;
  const sideOf = (name: string, blob = ''): PatchedFile | undefined =>
    name === '/dev/null' ? undefined : { path: unquotePath(name.replace(/\t$/, '')).slice(2), blob, near: [] };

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
      const edit = edits.at(-1);
      addHunk(edit?.before, edit?.removed, removed);
      addHunk(edit?.after, edit?.added, added);
    }
  }
  return edits;
}

/** `stretch` is as in a hunk's header: `+12,3`, `+12` for one line, or `+12,0` for none after line 12. */
function addHunk(side: PatchedFile | undefined, lines: Set<number> | undefined, stretch: string): void {
  const [start = 0, count = 1] = stretch.slice(1).split(',').map(Number);
  for (let line = start; line < start + count; line++) lines?.add(line);
  side?.near.push(
    count === 0 ? { startLine: start, endLine: start + 1 } : { startLine: start - 1, endLine: start + count },
  );
}

async function withTexts({ git, isHidden }: Checkout, edits: Patched[], trusted?: string) {
  const sides = edits.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  if (sides.length === 0) return [];
  const { excluded, handwritten } = await excludedPaths(git, sides, isHidden);
  if (trusted) {
    const foreign = sides.filter(({ path }) => excluded.has(path) && !isHidden(path));
    for (const { path } of await namedSoByCoder(git, foreign, trusted)) excluded.delete(path);
  }
  const own = sides.filter(({ path }) => !excluded.has(path));
  const contents = await readObjects(git, [...new Set(own.map(({ blob }) => blob))]);

  const sources = new Map<PatchedFile | undefined, Source>();
  for (const side of own) {
    const bytes = contents.get(side.blob);
    if (bytes) sources.set(side, { ...side, text: decodeText(bytes) });
  }

  const marked = [...sources].filter(([, { path, text }]) => !handwritten.has(path) && isGenerated(text));
  const atTrusted =
    trusted &&
    (await readTexts(
      git,
      marked.map(([, { path }]) => ({ tree: trusted, path })),
    ));
  for (const [side, { path }] of marked) {
    if (!atTrusted || isGenerated(atTrusted.get(path) ?? '')) sources.delete(side);
  }
  return edits.map((edit) => ({ ...edit, before: sources.get(edit.before), after: sources.get(edit.after) }));
}

/** Of excluded files, those for which people do not vouch: by the file itself, an excluded folder, or an attribute. */
async function namedSoByCoder(git: Git, files: TreeFile[], trusted: string): Promise<TreeFile[]> {
  if (files.length === 0) return [];
  const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const known = new Set((await listFiles(git, trusted)).flatMap(({ path }) => [path, ...foldersOf(path)]));
  const folders = [...new Set(files.flatMap(({ path }) => foldersOf(path)))].filter((folder) => known.has(folder));
  const { excluded } = await excludedPaths(
    git,
    folders.map((path) => ({ path, blob: '' })),
    () => false,
  );
  const { vendored, generated } = await readAttributes(git, files);
  const isVouchedFor = (path: string) =>
    known.has(path) ||
    vendored.get(path) ||
    generated.get(path) ||
    foldersOf(path).some((folder) => excluded.has(folder));
  return files.filter(({ path }) => !isVouchedFor(path));
}

const isGenerated = (text: string) => writtenByProgram(text.split('\n'), text.length) !== undefined;
