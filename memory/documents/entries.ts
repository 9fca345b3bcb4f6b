import { type Block, toBlocks } from './blocks.ts';

/** One thing that a document says. */
export interface Cut {
  /** The headings above it, and the line that introduces its list. */
  context: string[];
  text: string;
}

const LONGEST_ENTRY = 1200;
const LONGEST_CONTEXT = 200;
const DEEPEST_NESTING = 8;

/** Cuts a document at its bullets, paragraphs and table rows. A heading with nothing under it is an entry too. */
export function cutEntries(text: string, nesting = 0): Cut[] {
  const blocks = toBlocks(text);
  const cuts: Cut[] = [];
  let headings: Block[] = [];
  let leadIn: string[] = [];

  for (const [i, block] of blocks.entries()) {
    const [before, after] = [blocks[i - 1], blocks[i + 1]];
    const whole = block.lines.join('\n').trim();
    if (block.kind === 'heading') headings = headings.filter(({ depth }) => depth < block.depth);
    const isIntroduced = before && introduces(before, block, blocks[i - 2]);
    if (block.kind !== 'code' && block.kind !== before?.kind && !isIntroduced) leadIn = [];
    const context = [...headings.flatMap(({ lines }) => lines), ...leadIn].map(shorten);
    const last = cuts.at(-1);

    if (block.kind === 'heading') {
      headings.push(block);
      if (!after || (after.kind === 'heading' && after.depth <= block.depth)) cuts.push({ context, text: whole });
    } else if (after && introduces(block, after, before)) {
      leadIn = [whole];
    } else if (block.kind === 'code' && last && before?.kind !== 'heading' && fits(`${last.text}\n${whole}`)) {
      last.text += `\n${whole}`;
    } else if (block.kind === 'item' && !fits(whole) && block.lines.length > 1 && nesting < DEEPEST_NESTING) {
      const [head = '', ...body] = block.lines;
      const inner = cutEntries(body.join('\n'), nesting + 1);
      for (const piece of toPieces(head)) cuts.push({ context, text: piece });
      for (const cut of inner) cuts.push({ ...cut, context: [...context, shorten(head), ...cut.context] });
    } else {
      const texts = block.kind === 'paragraph' ? toNotes(block.lines) : [whole];
      for (const piece of texts.flatMap(toPieces)) cuts.push({ context, text: piece });
    }
  }
  return cuts.filter((cut) => /[\p{L}\p{N}]/u.test(cut.text));
}

/** "Never do these:" and a table's header give the lines after them their meaning. */
function introduces(block: Block, next: Block, previous: Block | undefined): boolean {
  if (block.kind === 'row') return next.kind === 'row' && previous?.kind !== 'row';
  const whole = block.lines.join('\n');
  return block.kind === 'paragraph' && next.kind === 'item' && whole.endsWith(':') && whole.length <= LONGEST_CONTEXT;
}

/** Lines that all end a sentence, or all start one, are a note each. Any others are one wrapped paragraph. */
function toNotes(written: string[]): string[] {
  const lines = written.map((line) => line.trim());
  const areNotes = lines.every((line) => /[.!?。]$/.test(line)) || lines.every((line) => /^[\p{Lu}\d[]/u.test(line));
  return areNotes && lines.length > 2 ? lines : [lines.join('\n')];
}

/** Text that is too long for a prompt is cut at its lines, and a line that is too long at its sentences. */
function toPieces(text: string): string[] {
  if (fits(text)) return [text];
  const pieces = [''];
  const parts = text.split(/(?<=\n)/).flatMap((line) => (fits(line) ? [line] : line.split(/(?<=[.!?。] )/)));
  for (const part of parts.flatMap((long) => long.match(new RegExp(`.{1,${LONGEST_ENTRY / 2}}`, 'gsu')) ?? [])) {
    if ((pieces.at(-1)?.length ?? 0) + part.length > LONGEST_ENTRY / 2) pieces.push(part);
    else pieces[pieces.length - 1] += part;
  }
  return pieces.map((piece) => piece.trim());
}

function fits(text: string): boolean {
  return text.length <= LONGEST_ENTRY;
}

/** A generated changelog has a long link in every heading. */
function shorten(line: string): string {
  return line
    .replace(/\]\([^()\s]*\)/g, ']')
    .replace(/\s+/g, ' ')
    .slice(0, LONGEST_CONTEXT);
}
