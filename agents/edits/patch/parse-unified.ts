import { Problem } from '../../../config/problem.ts';
import { unquotePath } from '../../../workspace/git/quoting.ts';
import { type FilePatch, type Hunk, splitBefore, toHunkLine } from './patch.ts';

const NO_FILE = '/dev/null';
/** Header lines of what git can show but an edit of text cannot do: binary files, copies, links and submodules. */
const NOT_AN_EDIT = /^(Binary files |GIT binary patch|copy from |(new file mode|new mode|index \S+) 1[26]0000)/;
const MODES = new Map([
  ['100644', 0o644],
  ['100755', 0o755],
]);

/** Reads a unified diff as models write it: the line counts in its headers are often wrong, so they are not used. */
export function parseUnified(lines: string[]): FilePatch[] {
  const startsGitFile = (line: string) => line.startsWith('diff --git ');
  const isFromGit = lines.some((line) => /^index [\da-f]+\.\.[\da-f]+/.test(line));
  // Removing "-- a" and adding "++ b" looks like a header too, so a hunk or the usual prefixes must confirm it.
  const startsPlainFile = (line: string, i: number) => {
    const [next = '', third = ''] = lines.slice(i + 1, i + 3);
    if (!line.startsWith('--- ') || !next.startsWith('+++ ')) return false;
    return (!isFromGit && third.startsWith('@@')) || /^\+\+\+ (b\/|\/dev\/null)/.test(next);
  };

  // The `---` line after git's own header belongs to the same file.
  let inGitHeader = false;
  return splitBefore(lines, (line, i) => {
    const starts = startsGitFile(line) || (startsPlainFile(line, i) && !inGitHeader);
    inGitHeader = startsGitFile(line) || (inGitHeader && !line.startsWith('@@'));
    return starts;
  }).map(parseFile);
}

function parseFile(lines: string[]): FilePatch {
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  const header = firstHunk >= 0 ? lines.slice(0, firstHunk) : lines;
  const field = (prefix: string) => {
    const value = header.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    return value && unquote(value.replace(/\t.*/, '').trim());
  };
  const [, gitOld, gitNew] = /^(a\/.+) (b\/.+)$/.exec(field('diff --git ') ?? '') ?? [];
  const [oldName, newName] = [field('--- ') ?? gitOld, field('+++ ') ?? gitNew];
  // Equal names have no prefix, even when they start with a folder called "a".
  const withoutPrefix = (name: string | undefined, prefix: RegExp) =>
    oldName === newName ? name : name?.replace(prefix, '');
  const from = field('rename from ') ?? withoutPrefix(oldName, /^a\//);
  const to = field('rename to ') ?? withoutPrefix(newName, /^b\//);
  if (!from || !to) throw new Problem('invalid', `The patch names no file under: ${lines[0]}`);
  if (to === NO_FILE || field('deleted file mode')) return { action: 'delete', path: from };

  const unsupported = header.find((line) => NOT_AN_EDIT.test(line));
  if (unsupported) {
    throw new Problem('invalid', `A patch can only edit text, and that for ${to} says "${unsupported}". Use run.`);
  }
  const hunks = splitBefore(lines, (line) => line.startsWith('@@')).map((hunk) => parseHunk(hunk, to));
  const mode = MODES.get(field('new mode ') ?? field('new file mode ') ?? '');
  if (from === NO_FILE || field('new file mode')) return { action: 'add', path: to, hunks, mode };
  return { action: 'update', path: from, moveTo: to, hunks, mode };
}

/** git puts a name with unusual characters in quotes, and writes their bytes as C does. */
function unquote(names: string): string {
  return names.replace(/(?<=^| )"(?:[^"\\]|\\.)*"(?= |$)/g, unquotePath);
}

function parseHunk([header = '', ...lines]: string[], path: string): Hunk {
  const lineNumber = /^@@ -(\d+)/.exec(header)?.[1];
  const hunk: Hunk = { lines: [], anchors: [], lineNumber: lineNumber ? Number(lineNumber) : undefined };
  for (const line of lines) {
    const hunkLine = toHunkLine(line);
    if (hunkLine) hunk.lines.push(hunkLine);
    else if (line.startsWith('\\')) markUnended(hunk);
    else
      throw new Problem('invalid', `In the patch for ${path}, this line starts with none of " ", "-" or "+": ${line}`);
  }
  return hunk;
}

/** "\ No newline at end of file" speaks of the line above it: of the old file if that was removed, else of the new. */
function markUnended(hunk: Hunk): void {
  const last = hunk.lines.at(-1);
  hunk.finalNewline = last?.mark === '-' && hunk.finalNewline !== false;
  if (last?.crlf) Object.assign(last, { text: `${last.text}\r`, crlf: false });
}
