import { align } from './align.ts';
import type { Pairing } from './pairing.ts';
import { type Line, stretchesOf, type Text } from './text.ts';
import { isName } from './tokens.ts';

interface KeptFile {
  /** The run's version, and the rows of it that the run added. */
  delivered: Text;
  own: Set<number>;
  /** The target's version. */
  now: Text;
  /** Whether a line was taken out with nothing in its place. */
  wasErased(line: Line): boolean;
}

/** The rows of the run's version with people's edits to its own lines, and no others. Nothing, when they cannot be told apart. */
export function keptRows(file: KeptFile): { rows: string[]; isAltered: boolean } | undefined {
  const { delivered, own, now } = file;
  const pairing = align(delivered, now);
  const isOwn = (line: Line) => own.has(line.row);
  const rows = delivered.rows.map((row) => [row]);
  const rowsOf = (lines: Line[]) => now.rows.slice(lines[0]?.row ?? 0, (lines.at(-1)?.row ?? -1) + 1);
  const replace = (lines: Line[], others: Line[]) => {
    const [from = 0, to = 0] = [lines[0]?.row, lines.at(-1)?.row];
    rows.fill([], from, to + 1);
    rows[from] = rowsOf(others);
    const isBlank = (row: number) => delivered.rows[row]?.trim() === '';
    if (others.length === 0 && isBlank(from - 1) && isBlank(to + 1)) rows[from - 1] = [];
  };

  let isAltered = false;
  let reached = -1;
  for (const line of delivered.lines.filter(isOwn)) {
    const match = pairing.ofOld.get(line);
    if (match?.before.first !== line) continue;
    if (match.after.first.row < reached) return undefined;
    reached = match.after.last.row;
    // Their layout, since what they put around a line may have changed its indentation.
    if (match.before.lines.every(isOwn)) replace(match.before.lines, match.after.lines);
    const inserted = insertedAfter(match.before.last, pairing);
    const below = match.before.last.next;
    if (inserted.length === 0 || !below || !isOwn(below) || below.opensParagraph) continue;
    rows[line.row]?.push(...rowsOf(inserted));
    isAltered = true;
  }

  for (const stretch of stretchesOf(pairing.gone(delivered)).filter((lines) => lines.some(isOwn))) {
    const others = stretch.every(isOwn) && successorsOf(stretch, pairing.inPlaceOf(stretch, now), file);
    if (!others) return undefined;
    replace(stretch, others);
    isAltered = true;
  }
  return { rows: rows.flat(), isAltered };
}

function insertedAfter(line: Line, pairing: Pairing): Line[] {
  const end = line.next && pairing.ofOld.get(line.next)?.after.first;
  const lines: Line[] = [];
  let next = pairing.ofOld.get(line)?.after.last.next;
  for (; next && !pairing.ofNew.has(next); next = next.next) lines.push(next);
  return end && next === end ? lines : [];
}

/** Which of the lines that stand in the place of `gone` are its new form. Later work is often written right beside it. */
function successorsOf(gone: Line[], others: Line[], { own, wasErased }: KeptFile): Line[] | undefined {
  if (others.length === 0 || gone.every(wasErased)) return [];
  const [above, below] = [gone[0]?.previous, gone.at(-1)?.next];
  const breaks = (lines: Line[]) => lines.slice(1).filter((line) => line.opensParagraph).length;
  const isEnclosed = above && below && own.has(above.row) && own.has(below.row);
  const isNoLonger = others.length <= gone.filter((line) => !wasErased(line)).length;
  if (isNoLonger || (isEnclosed && breaks(others) <= breaks(gone))) return others;

  // Only whole paragraphs can be left out, and only if they share no name with what is gone.
  const namesIn = (lines: Line[]) => lines.flatMap((line) => line.key.split(' ').filter(isName));
  const names = new Set(namesIn(gone));
  const paragraphs: Line[][] = [];
  for (const line of others) {
    if (line.opensParagraph || paragraphs.length === 0) paragraphs.push([]);
    paragraphs.at(-1)?.push(line);
  }
  const related = paragraphs.filter((lines) => namesIn(lines).some((name) => names.has(name))).flat();
  return related.length > 0 && related.length <= gone.length && stretchesOf(related).length === 1 ? related : undefined;
}
