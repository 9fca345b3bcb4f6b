export const MARK = 'BURNISH_DEBUG';

export interface Stripped {
  text: string;
  /** The numbers of the lines that were removed, from 1. */
  lines: number[];
  /** One of them held a line of the base that is now nowhere else: the mark was put on real code. */
  takesCode: boolean;
}

const SHORTEST_CODE = 6;

/** Removes the marked lines that `base` does not have, and changes nothing else. */
export function stripMarked(text: string, base: string): Stripped {
  const baseLines = linesOf(base).map(bare);
  const allowed = baseLines.filter((line) => line.includes(MARK));
  const all = linesOf(text.replace(BOM, ''));
  const kept: string[] = [];
  const lines: number[] = [];

  for (const [i, line] of all.entries()) {
    const original = line.includes(MARK) ? allowed.indexOf(bare(line)) : undefined;
    if (original === -1) lines.push(i + 1);
    else kept.push(line);
    if (original !== undefined && original >= 0) allowed.splice(original, 1);
  }

  // A file with no last line end gains one only to have a marked line put after it.
  const endsBare = lines.includes(all.length) && !LINE_END.test(text) && !LINE_END.test(base);
  const rest = endsBare ? kept.join('').replace(LINE_END, '') : kept.join('');
  const surviving = new Set(kept.map(bare));
  const lost = baseLines.filter((line) => line.length >= SHORTEST_CODE && /\w/.test(line) && !surviving.has(line));
  const takesCode = lines.some((number) => lost.some((line) => holdsAsCode(bare(all[number - 1] ?? ''), line)));
  return { text: (BOM.exec(text)?.[0] ?? '') + rest, lines, takesCode };
}

/** As UTF-16 gives it, and as the bytes of UTF-8 read one by one do. */
const BOM = /^(\uFEFF|\xEF\xBB\xBF)/;
const LINE_END = /(\r\n|\r|\n)$/;

function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(\r\n|\r|\n)|[^\r\n]+$/g) ?? [];
}

function bare(line: string): string {
  return line.replace(BOM, '').trim();
}

/** At the start or after another statement, and so not quoted in a message. */
function holdsAsCode(marked: string, code: string): boolean {
  const at = marked.indexOf(code);
  return at >= 0 && /(^|[;{])\s*$/.test(marked.slice(0, at));
}
