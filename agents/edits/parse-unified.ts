import { Problem } from '../../config/problem.ts';
import { type FilePatch, type Hunk, splitBefore, toHunkLine } from './patch.ts';

const NO_FILE = '/dev/null';

/** Reads a unified diff as models write it: the line counts in its headers are often wrong, so they are not used. */
export function parseUnified(lines: string[]): FilePatch[] {
  const startsGitFile = (line: string) => line.startsWith('diff --git ');
  const startsPlainFile = (line: string, i: number) =>
    line.startsWith('--- ') && !!lines[i + 1]?.startsWith('+++ ') && !!lines[i + 2]?.startsWith('@@');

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
  const field = (prefix: string) =>
    header
      .find((line) => line.startsWith(prefix))
      ?.slice(prefix.length)
      .split('\t')[0]
      ?.trim();
  const [, gitOld, gitNew] = /^a\/(.+) b\/(.+)$/.exec(field('diff --git ') ?? '') ?? [];
  const from = field('rename from ') ?? field('--- ')?.replace(/^a\//, '') ?? gitOld;
  const to = field('rename to ') ?? field('+++ ')?.replace(/^b\//, '') ?? gitNew;
  if (!from || !to) throw new Problem('invalid', `The patch names no file under: ${lines[0]}`);

  const hunks = splitBefore(lines, (line) => line.startsWith('@@')).map((hunk) => parseHunk(hunk, to));
  if (to === NO_FILE || field('deleted file mode')) return { action: 'delete', path: from };
  if (from === NO_FILE || field('new file mode')) return { action: 'add', path: to, hunks };
  return { action: 'update', path: from, moveTo: from === to ? undefined : to, hunks };
}

function parseHunk([header = '', ...lines]: string[], path: string): Hunk {
  const lineNumber = /^@@ -(\d+)/.exec(header)?.[1];
  const hunk: Hunk = { lines: [], anchors: [], lineNumber: lineNumber ? Number(lineNumber) : undefined };
  for (const line of lines) {
    const hunkLine = toHunkLine(line);
    if (hunkLine) hunk.lines.push(hunkLine);
    // "\ No newline at end of file" speaks of the line above it: of the old file if that was removed, else of the new.
    else if (line.startsWith('\\')) hunk.finalNewline = hunk.lines.at(-1)?.mark === '-';
    else
      throw new Problem('invalid', `In the patch for ${path}, this line starts with none of " ", "-" or "+": ${line}`);
  }
  return hunk;
}
