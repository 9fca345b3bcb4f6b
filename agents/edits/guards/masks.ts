import { Problem } from '../../../config/problem.ts';
import { REDACTED, type Scrub } from '../../../config/secrets/scrub.ts';
import { fromRaw } from '../../../workspace/raw-text.ts';

/** What read_range puts in the place of the end of a long line, and of the lines past its limit. */
const CUT = /\[… \d+ characters cut\]|\[Lines \d+ to \d+ are not shown\.\]/g;

/** The model read this file with parts masked or cut, and must not write the marks back in their place. */
export function requireNoMasks(file: string, { before, after }: { before: string; after: string }, scrub: Scrub): void {
  const masksIn = (raw: string) => raw.split(REDACTED).length;
  if (masksIn(after) > masksIn(before) && scrub(fromRaw(before)) !== fromRaw(before)) {
    throw new Problem(
      'invalid',
      `${REDACTED} stands for a secret in ${file} that you cannot see. Use str_replace on the text around it.`,
    );
  }
  const cutsIn = (raw: string) => fromRaw(raw).match(CUT)?.length ?? 0;
  if (after.length < before.length && cutsIn(after) > cutsIn(before)) {
    throw new Problem('invalid', `You saw ${file} cut short, and that would lose the rest. Use str_replace on a part.`);
  }
}
