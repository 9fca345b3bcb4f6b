import { Problem } from '../../../config/problem.ts';
import { fromRaw } from '../../../workspace/raw-text.ts';

/** What read_range puts in the place of the end of a long line, and of the lines past its limit. */
const CUT = /\[… \d+ characters cut\]|\[Lines \d+ to \d+ are not shown\.\]/g;

/** The model read this file with parts cut, and must not write the marks back in their place. */
export function requireNoCuts(file: string, before: string, after: string): void {
  const cutsIn = (raw: string) => fromRaw(raw).match(CUT)?.length ?? 0;
  if (after.length < before.length && cutsIn(after) > cutsIn(before)) {
    throw new Problem('invalid', `You saw ${file} cut short, and that would lose the rest. Edit only a part of it.`);
  }
}
