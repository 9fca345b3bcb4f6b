import { isUtf8 } from 'node:buffer';
import type { Git } from '../../../workspace/git/git.ts';
import { unquotePath } from '../../../workspace/git/quoting.ts';
import { diffEach } from './survey.ts';

export interface FilePatch {
  path: string;
  /** Undefined for a change that text cannot express. */
  text: string | undefined;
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
  return { path, text: isText ? text.replace(/\nindex [^\n]*/, '') : undefined };
}
