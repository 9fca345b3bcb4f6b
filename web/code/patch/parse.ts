import parseDiff, { type Change, type Chunk } from 'parse-diff';
import type { Line } from '../lines/line.ts';
import { type FileHeader, readHeader } from './header.ts';

export interface Hunk {
  heading: string;
  lines: Line[];
}

export interface FilePatch extends FileHeader {
  added: number;
  removed: number;
  hunks: Hunk[];
  /** Every line ends in CRLF, and has lost its CR. Where endings are mixed the CRs stay, as they may be the change. */
  isCrlf: boolean;
}

const START = 'diff --git ';

/** Reads a patch that git wrote. */
export function parsePatch(patch: string): FilePatch[] {
  // Each line of a hunk begins with a sign or a space, so none is taken for the start of a file.
  const [, ...sections] = `\n${patch}`.split(`\n${START}`);
  return sections.map((section) => parseFile(START + section));
}

function parseFile(section: string): FilePatch {
  const [head = ''] = section.split('\n@@ ', 1);
  const hunks = (parseDiff(section)[0]?.chunks ?? []).map(toHunk);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const ended = lines.filter((line) => !line.isUnterminated);
  const isCrlf = ended.length > 0 && ended.every(({ text }) => text.endsWith('\r'));
  if (isCrlf) for (const line of ended) line.text = line.text.slice(0, -1);

  return {
    ...readHeader(head.split('\n')),
    added: lines.filter(({ kind }) => kind === 'added').length,
    removed: lines.filter(({ kind }) => kind === 'removed').length,
    hunks,
    isCrlf,
  };
}

function toHunk({ content, changes }: Chunk): Hunk {
  const lines: Line[] = [];
  for (const change of changes) {
    const last = lines.at(-1);
    if (last && change.content.startsWith('\\')) last.isUnterminated = true;
    else lines.push(toLine(change));
  }
  return { heading: content.trimEnd(), lines };
}

function toLine(change: Change): Line {
  const text = change.content.slice(1);
  if (change.type === 'add') return { kind: 'added', text, after: change.ln };
  if (change.type === 'del') return { kind: 'removed', text, before: change.ln };
  return { kind: 'kept', text, before: change.ln1, after: change.ln2 };
}
