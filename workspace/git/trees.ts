import { decodeText } from '../../config/text-file.ts';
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

export async function listFiles(git: Git, tree: string): Promise<TreeFile[]> {
  return splitRecords(await git.text(['ls-tree', '-r', '-z', '--full-tree', tree])).flatMap((record) => {
    const tab = record.indexOf('\t');
    const [mode, , blob] = record.slice(0, tab).split(' ');
    return blob && isRegularFile(mode) ? [{ path: record.slice(tab + 1), blob }] : [];
  });
}

export async function changedFiles(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  const records = splitRecords(await git.text(['diff-tree', '-r', '-z', '--no-renames', from, to]));
  const files: ChangedFile[] = [];
  for (let i = 0; i < records.length; i += 2) {
    const [header = '', path = ''] = records.slice(i, i + 2);
    const [oldMode, newMode, oldBlob, newBlob] = header.slice(1).split(' ');
    const before = isRegularFile(oldMode) ? oldBlob : undefined;
    const after = isRegularFile(newMode) ? newBlob : undefined;
    if (before !== after) files.push({ path, before, after });
  }
  return files;
}

/** Reads many blobs through one git process. */
export async function readBlobs(git: Git, blobs: Iterable<string>): Promise<Map<string, Buffer>> {
  const wanted = [...new Set(blobs)];
  const contents = new Map<string, Buffer>();
  if (wanted.length === 0) return contents;

  const output = await git.bytes(['cat-file', '--batch'], { input: `${wanted.join('\n')}\n` });
  let offset = 0;
  for (const blob of wanted) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start - 1).split(' ')[2]);
    if (Number.isNaN(size)) throw new Error(`git has no blob ${blob}.`);
    contents.set(blob, output.subarray(start, start + size));
    offset = start + size + 1;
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
