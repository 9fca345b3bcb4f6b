import { isUtf8 } from 'node:buffer';
import { Problem } from '../../../config/problem.ts';
import { fromRaw, toRaw } from '../../../workspace/raw-text.ts';

const UNREADABLE = '\uFFFD';

/** Models read and write UTF-8. In a file of another encoding, they can add only what both spell alike: ASCII. */
export function requireEncodingKept(file: string, before: string, after: string): void {
  if (isUtf8(Buffer.from(before, 'latin1'))) return;
  const marksIn = (raw: string) => raw.split(toRaw(UNREADABLE)).length;
  if (marksIn(after) > marksIn(before)) {
    throw new Problem(
      'invalid',
      `${UNREADABLE} stands for bytes of ${file} in an encoding other than UTF-8, and writing it would destroy them. ` +
        'Edit only the text around it.',
    );
  }

  const [had, has] = [nonAscii(before), nonAscii(after)];
  // A few stray bytes do not make a UTF-8 file something else.
  if (had.unreadable >= had.readable && has.readable > had.readable) {
    throw new Problem(
      'invalid',
      `${file} is not in UTF-8, and that edit would mix two encodings in it. Write ASCII, with escapes if need be.`,
    );
  }
}

function nonAscii(raw: string): { readable: number; unreadable: number } {
  const characters = fromRaw(raw).replace(/\p{ASCII}+/gu, '');
  const readable = characters.replaceAll(UNREADABLE, '').length;
  return { readable, unreadable: characters.length - readable };
}
