import { Problem } from '../../config/problem.ts';
import { isUtf16 } from '../../config/text-file.ts';
import { readConfined } from '../../workspace/confined-file.ts';
import { lineBreakOf } from './lines.ts';

const LARGEST_FILE = 4 * 2 ** 20;
const MOST_LINES = 200_000;

export interface Original {
  raw: string;
  mode: number;
}

/** A file as an edit finds it, if it is one that can be edited. Undefined when there is none. */
export function readOriginal(root: string, file: string): Original | undefined {
  const found = readConfined({ root, file }, LARGEST_FILE);
  if (!found) return undefined;
  if (found.bytes.includes(0) || isUtf16(found.bytes)) {
    throw new Problem('invalid', `${file} is binary or UTF-16, and cannot be edited as text. Use run.`);
  }
  const raw = found.bytes.toString('latin1');
  if (raw.length > MOST_LINES && raw.split(lineBreakOf(raw), MOST_LINES + 2).length > MOST_LINES + 1) {
    throw new Problem('too-large', `${file} has more than ${MOST_LINES} lines, too many for this tool. Use run.`);
  }
  return { raw, mode: found.mode };
}
