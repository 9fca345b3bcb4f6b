import { isUtf8 } from 'node:buffer';
import type { Range } from '../../../workspace/git/diff.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { unquotePath } from '../../../workspace/git/quoting.ts';
import { type ChangedFile, toChangedFile } from '../../../workspace/git/trees.ts';

interface Touched {
  path: string;
  /** Of both of its versions together. */
  bytes: number;
}

export const keyOf = ({ from, to }: Range): string => `${to} ${from}`;

/** The size of each of `names` that git has as an object of this type, through one process. */
export async function sizesOf(git: Git, type: 'blob' | 'commit', names: string[]): Promise<Map<string, number>> {
  // Names go to git a line each.
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
  if (asked.length === 0) return new Map();
  const output = await git.text(['cat-file', '--batch-check=%(objecttype) %(objectsize)'], {
    input: `${asked.join('\n')}\n`,
  });
  const answers = output.split('\n').map((line) => /^(\w+) (\d+)$/.exec(line));
  return new Map(asked.flatMap((name, i) => (answers[i]?.[1] === type ? [[name, Number(answers[i][2])]] : [])));
}

/** Runs one `git diff-tree` for all of `keys`. Each range's output follows a line with its commit. */
function diffEach(git: Git, keys: string[], flags: string[]): Promise<Buffer> {
  return git.bytes(['diff-tree', '--stdin', '--always', '-r', '--no-renames', ...flags], {
    input: `${keys.join('\n')}\n`,
    // The user's global attributes could call any file binary.
    env: { GIT_CONFIG_PARAMETERS: "'core.attributesFile=/dev/null'", GIT_ATTR_NOSYSTEM: '1' },
  });
}

/** The files that each range changes, by `keyOf`. A range whose commits are gone is left out. */
export async function changedBlobs(git: Git, ranges: Range[]): Promise<Map<string, ChangedFile[]>> {
  const ends = ranges.flatMap(({ from, to }) => [from, to]);
  const commits = await sizesOf(git, 'commit', ends);
  const keys = [...new Set(ranges.filter(({ from, to }) => commits.has(from) && commits.has(to)).map(keyOf))];
  if (keys.length === 0) return new Map();

  const fields = (await diffEach(git, keys, ['--raw', '-z'])).toString().split('\0').slice(0, -1).values();
  const changes: ChangedFile[][] = [];
  for (const field of fields) {
    if (field.startsWith(':')) changes.at(-1)?.push(toChangedFile(field, fields.next().value ?? ''));
    else changes.push([]);
  }
  return new Map(keys.map((key, i) => [key, changes[i] ?? []]));
}

/** As `changedBlobs`, with the files' sizes. */
export async function survey(git: Git, ranges: Range[]): Promise<Map<string, Touched[]>> {
  const changes = await changedBlobs(git, ranges);
  const versionsOf = ({ before, after }: ChangedFile) => [before, after].filter((blob) => blob !== undefined);
  const sizes = await sizesOf(git, 'blob', [...changes.values()].flat().flatMap(versionsOf));
  const weigh = (file: ChangedFile) => versionsOf(file).reduce((sum, blob) => sum + (sizes.get(blob) ?? 0), 0);
  return new Map(
    [...changes].map(([key, files]) => [key, files.map((file) => ({ path: file.path, bytes: weigh(file) }))]),
  );
}

export interface FilePatch {
  path: string;
  /** Undefined for a change that text cannot express. */
  text: string | undefined;
  /** The same with a mark for each byte that is not UTF-8, to read but not to apply. */
  readable: string;
}

const FLAGS = ['--patch', '--no-color', '--no-ext-diff', '--no-textconv'];
const HEADER = 'diff --git ';

/** The patches of many ranges, by `keyOf`, through one git process. */
export async function readPatches(git: Git, keys: string[]): Promise<Map<string, FilePatch[]>> {
  if (keys.length === 0) return new Map();
  const output = (await diffEach(git, keys, FLAGS)).toString('latin1');
  // Every line of a hunk has a prefix, so none can be taken for a commit or a header.
  const [, ...patches] = output.split(/(?<=^|\n)[0-9a-f]{40,64}\n/);
  const filesIn = (patch = '') => patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
  return new Map(keys.map((key, i) => [key, filesIn(patches[i]).map(toFilePatch)]));
}

function toFilePatch(latin1: string): FilePatch {
  const bytes = Buffer.from(latin1, 'latin1');
  const text = bytes.toString();
  // With no renames, the header names one path twice.
  const names = text.slice(HEADER.length, text.indexOf('\n'));
  const path = unquotePath(names.slice(0, (names.length - 1) / 2)).slice('a/'.length);
  const isText = isUtf8(bytes) && !text.includes('\nBinary files ');
  // No model can foresee the hashes, and `git apply` does without them.
  const readable = text.replace(/\nindex [^\n]*/, '');
  return { path, text: isText ? readable : undefined, readable };
}
