import { Problem } from '../../../config/problem.ts';
import { type FilePatch, type Hunk, splitBefore, toHunkLine } from './patch.ts';

export const V4A_FILE_HEADER = /^\*\*\* (Add|Delete|Update) File:\s*(\S(?:.*\S)?)\s*$/;

export function parseV4a(lines: string[]): FilePatch[] {
  const end = lines.findLastIndex((line) => line.trimEnd() === '*** End Patch');
  const body = (end >= 0 ? lines.slice(0, end) : lines).filter((line) => !/^\*\*\* (Begin|End) Patch/.test(line));
  return splitBefore(body, (line) => V4A_FILE_HEADER.test(line)).map(parseFile);
}

function parseFile([header = '', ...lines]: string[]): FilePatch {
  const [, action, path = ''] = V4A_FILE_HEADER.exec(header) ?? [];
  if (action === 'Delete') return { action: 'delete', path };
  if (action === 'Add') return { action: 'add', path, hunks: parseHunks(lines, path) };
  const moveTo = /^\*\*\* Move to:\s*(\S(?:.*\S)?)\s*$/.exec(lines[0] ?? '')?.[1];
  return { action: 'update', path, moveTo, hunks: parseHunks(moveTo ? lines.slice(1) : lines, path) };
}

function parseHunks(lines: string[], path: string): Hunk[] {
  const hunks: Hunk[] = [];
  let hunk: Hunk = { lines: [], anchors: [] };
  const close = () => {
    if (hunk.lines.length === 0) return;
    hunks.push(hunk);
    hunk = { lines: [], anchors: [] };
  };

  for (const line of lines) {
    const hunkLine = toHunkLine(line);
    if (hunkLine) hunk.lines.push(hunkLine);
    else if (line.trimEnd() === '*** End of File') hunk.atEnd = true;
    else if (line.startsWith('@@')) {
      close();
      // Models mix the formats, and write a unified diff's line numbers here.
      const anchor = line.replace(/^@@( *-\d+(,\d+)? \+\d+(,\d+)? @@.*)?/, '').trim();
      if (anchor) hunk.anchors.push(anchor);
    } else {
      throw new Problem(
        'invalid',
        `In the patch for ${path}, this line starts with none of " ", "-", "+" or "@@": ${line}`,
      );
    }
  }
  close();
  return hunks;
}
