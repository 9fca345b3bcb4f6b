import { isUtf8 } from 'node:buffer';
import { REDACTED, type Scrub } from '../../../config/secrets.ts';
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

/** A secret of several lines cannot be recognised in a patch, which may show a part of it. The file's own text tells. */
export function scrubPatch(patch: string, original: string, scrub: Scrub): string {
  const scrubbed = scrub(original);
  if (scrubbed === original) return scrub(patch);
  const harmless = new Set(scrubbed.split('\n'));
  const secret = new Set(original.split('\n').filter((line) => !harmless.has(line) && scrub(line) === line));
  const lines = patch.split('\n').map((line) => {
    // A hunk's header quotes an earlier line.
    if (line.startsWith('@@ ')) return line.replace(/ @@ .*/s, ' @@');
    return /^[ +-]/.test(line) && secret.has(line.slice(1)) ? `${line[0]}${REDACTED}` : line;
  });
  return scrub(lines.join('\n'));
}
