import { decodeText } from '../../config/text-file.ts';
import { askOnce, HASH } from './ask-once.ts';
import { type Git, splitRecords } from './git.ts';

export interface TreeFile {
  path: string;
  blob: string;
}

/** A side is missing when the file was added or deleted. A rename is a deletion and an addition. */
export interface ChangedFile {
  path: string;
  before?: string;
  after?: string;
}

/** Symbolic links and submodules have other modes. */
const isRegularFile = (mode = '') => mode.startsWith('100');

export interface TreeEntry {
  path: string;
  mode: string;
  object: string;
}

/** A run lists its base a dozen times, and each of its attempts a few times. */
const MOST_LISTINGS = 4;
const listingsOf = new WeakMap<Git, Map<string, Promise<readonly TreeEntry[]>>>();

export function listEntries(git: Git, tree: string): Promise<readonly TreeEntry[]> {
  if (!HASH.test(tree)) return readEntries(git, tree);
  const listings = listingsOf.get(git) ?? new Map<string, Promise<readonly TreeEntry[]>>();
  listingsOf.set(git, listings);

  const listing = listings.get(tree) ?? readEntries(git, tree);
  listings.delete(tree);
  listings.set(tree, listing);
  listing.catch(() => listings.delete(tree));
  for (const oldest of [...listings.keys()].slice(0, -MOST_LISTINGS)) listings.delete(oldest);
  return listing;
}

async function readEntries(git: Git, tree: string): Promise<TreeEntry[]> {
  return splitRecords(await git.text(['ls-tree', '-r', '-z', '--full-tree', tree])).map((record) => {
    const tab = record.indexOf('\t');
    const object = record.slice(record.lastIndexOf(' ', tab) + 1, tab);
    return { path: record.slice(tab + 1), mode: record.slice(0, record.indexOf(' ')), object };
  });
}

export async function listFiles(git: Git, tree: string): Promise<TreeFile[]> {
  const entries = await listEntries(git, tree);
  return entries.filter(({ mode }) => isRegularFile(mode)).map(({ path, object }) => ({ path, blob: object }));
}

export async function changedFiles(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  const records = splitRecords(await askOnce(git, [from, to], ['diff-tree', '-r', '-z', '--no-renames', from, to]));
  const files: ChangedFile[] = [];
  for (let i = 0; i < records.length; i += 2) {
    const [header = '', path = ''] = records.slice(i, i + 2);
    const file = toChangedFile(header, path);
    if (file.before !== file.after) files.push(file);
  }
  return files;
}

/** From a record of git's raw diff. */
export function toChangedFile(header: string, path: string): ChangedFile {
  const [oldMode, newMode, oldBlob, newBlob] = header.slice(1).split(' ');
  const before = isRegularFile(oldMode) ? oldBlob : undefined;
  const after = isRegularFile(newMode) ? newBlob : undefined;
  return { path, before, after };
}

/** Reads many blobs through one git process. */
export async function readBlobs(git: Git, blobs: Iterable<string>): Promise<Map<string, Buffer>> {
  const wanted = [...new Set(blobs)];
  const contents = await readObjects(git, wanted);
  const missing = wanted.find((blob) => !contents.has(blob));
  if (missing) throw new Error(`git has no blob ${missing}.`);
  return contents;
}

/** The texts of those of `files` that exist, by path, through one git process. */
export async function readTexts(git: Git, files: { tree: string; path: string }[]): Promise<Map<string, string>> {
  // Names go to git a line each.
  const named = files
    .filter(({ path }) => !/[\r\n]/.test(path))
    .map(({ tree, path }) => ({ path, name: `${tree}:${path}` }));
  const contents = await readObjects(
    git,
    named.map(({ name }) => name),
  );
  const texts = new Map<string, string>();
  for (const { path, name } of named) {
    const bytes = contents.get(name);
    if (bytes) texts.set(path, decodeText(bytes));
  }
  return texts;
}

/** Asks the files' folders, so it also knows of files whose content git lacks. */
export async function hasAnyFile(git: Git, files: { tree: string; path: string }[]): Promise<boolean> {
  const places = files
    .filter(({ path }) => !/[\r\n]/.test(path))
    .map(({ tree, path }) => ({ folder: `${tree}:${path.replace(/\/?[^/]*$/, '')}`, name: path.split('/').at(-1) }));
  const folders = await readObjects(git, [...new Set(places.map(({ folder }) => folder))]);
  const modes = ['100644', '100755', '120000'];
  return places.some(({ folder, name }) => modes.some((mode) => folders.get(folder)?.includes(`${mode} ${name}\0`)));
}

/** Those of the objects that git has, by name. */
export async function readObjects(git: Git, names: string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (names.length === 0) return contents;

  const output = await git.bytes(['cat-file', '--batch=%(objectsize)'], { input: `${names.join('\n')}\n` });
  let offset = 0;
  for (const name of names) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start - 1));
    if (!Number.isNaN(size)) contents.set(name, output.subarray(start, start + size));
    offset = Number.isNaN(size) ? start : start + size + 1;
  }
  return contents;
}

export async function readText(git: Git, tree: string, path: string): Promise<string> {
  return decodeText(await git.bytes(['cat-file', 'blob', `${tree}:${path}`]));
}

export async function readLines(
  git: Git,
  tree: string,
  place: { file: string; startLine: number; endLine: number },
): Promise<string> {
  return sliceLines(await readText(git, tree, place.file), place);
}

/** Lines are counted from 1, and both ends are included. */
export function sliceLines(text: string, { startLine, endLine }: { startLine: number; endLine: number }): string {
  return text
    .split('\n', endLine)
    .slice(startLine - 1)
    .join('\n');
}

export async function blobSizes(git: Git, blobs: string[]): Promise<number[]> {
  if (blobs.length === 0) return [];
  const output = await git.text(['cat-file', '--batch-check=%(objectsize)'], { input: `${blobs.join('\n')}\n` });
  return output.split('\n').map(Number);
}
