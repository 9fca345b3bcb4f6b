// Notes are seldom valid Markdown: people use "•" for bullets, indent by any amount, and leave out blank lines.

import { stripVTControlCharacters } from 'node:util';

export interface Block {
  kind: 'heading' | 'item' | 'paragraph' | 'code' | 'row';
  /** A heading's level, or an item's indentation. */
  depth: number;
  /** Without the marker of a heading or an item. */
  lines: string[];
}

const HEADING = /^ {0,3}(?:(#{1,6})(?: +|$)|(#{2,6})(?=\p{L}))(.*)/u;
const BOLD_LINE = /^\*\*([^*]{1,60}[^*.!])\*\*$/;
const ITEM = /^( *)(?:[-*+–—]\s+|[•◦▪·●]\s*|\(?\d{1,5}[.)]\s+)(?:\[[ xX]\]\s+)?(.*)/;
const FENCE = /^ *(`{3,}(?!.*`)|~{3,})/;
const UNDERLINE = /^ {0,3}(={2,}|-{2,})$/;
const FRONT_MATTER = /^---\n\w[\w-]*:.*\n(?:.*\n){0,50}?---(?:\n|$)/;
/** Rules, a table's divider, link definitions and empty bullets. */
const NO_TEXT = /^[\s|:*_=+>-]*$|^ *\[[^\]]+\]: +\S+$/;

/** Cuts text with LF line ends into its top-level blocks. What is nested in an item stays in that item. */
export function toBlocks(text: string): Block[] {
  const lines = text.replace(FRONT_MATTER, '').split('\n').map(tidy);
  const blocks: Block[] = [];
  let isAfterGap = true;

  for (let i = 0; i < lines.length; i++) {
    const line = lines[i] ?? '';
    const open = blocks.at(-1);
    const fence = FENCE.exec(line)?.[1];
    const isNested = open?.kind === 'item' && line.search(/\S/) > open.depth + 1;

    if (fence) {
      const end = endOf(lines, i + 1, (other) => other.trim().startsWith(fence) && !/[^`~\s]/.test(other));
      blocks.push({ kind: 'code', depth: 0, lines: lines.slice(i, end + 1) });
      if (isNested) open.lines.push(...(blocks.pop()?.lines ?? []));
      i = end;
    } else if (line.trimStart().startsWith('<!--')) {
      i = endOf(lines, i, (other) => other.includes('-->'));
    } else if (!isAfterGap && open?.kind === 'paragraph' && open.lines.length === 1 && UNDERLINE.test(line)) {
      Object.assign(open, { kind: 'heading', depth: line.includes('=') ? 1 : 2 });
    } else if (!NO_TEXT.test(line)) {
      const block = startedBy(line, isAfterGap);
      const isWrapped = !isAfterGap && block.kind === 'paragraph' && open?.kind.match(/item|paragraph/);
      if (open && (isNested || isWrapped)) open.lines.push(line);
      else blocks.push(block);
    }
    isAfterGap = Boolean(fence) || NO_TEXT.test(line);
  }
  return blocks;
}

function startedBy(line: string, isAfterGap: boolean): Block {
  const heading = HEADING.exec(line);
  if (heading) {
    const [, spaced, unspaced = '', title = ''] = heading;
    return { kind: 'heading', depth: (spaced ?? unspaced).length, lines: [title.replace(/ #+$/, '')] };
  }
  const bold = isAfterGap && BOLD_LINE.exec(line)?.[1];
  if (bold) return { kind: 'heading', depth: 7, lines: [bold] };
  const [, indent, rest] = ITEM.exec(line) ?? [];
  if (rest) return { kind: 'item', depth: indent?.length ?? 0, lines: [rest] };
  return { kind: line.trimStart().startsWith('|') ? 'row' : 'paragraph', depth: 0, lines: [line] };
}

/** The index of the first line from `start` that closes a block, or of the last line. */
function endOf(lines: string[], start: number, closes: (line: string) => boolean): number {
  let end = start;
  while (end < lines.length - 1 && !closes(lines[end] ?? '')) end++;
  return end;
}

/** Files that were joined have a BOM in the middle, and pasted text has spaces that only look like spaces. */
function tidy(line: string): string {
  return stripVTControlCharacters(line)
    .normalize()
    .replace(/[\uFEFF\u200B]|[^\P{Cc}\t]/gu, '')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/^\s+/, (indent) => indent.replaceAll('\t', '    '))
    .trimEnd();
}
