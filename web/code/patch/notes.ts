import type { FilePatch } from './parse.ts';

/** What there is to say of a file beyond its lines. */
export function notesOn({ change, isBinary, modes, hunks, isCrlf }: FilePatch): string[] {
  const isEmpty = hunks.length === 0 && !isBinary && (change === 'new' || change === 'deleted');
  const notes = [
    change !== 'changed' && change,
    isBinary && 'binary',
    isEmpty && 'empty',
    modes && describeModes(modes),
    isCrlf && 'CRLF',
  ];
  return notes.filter((note) => typeof note === 'string');
}

function describeModes({ before, after }: { before: string; after: string }): string {
  if (before === '100644' && after === '100755') return 'made executable';
  if (before === '100755' && after === '100644') return 'no longer executable';
  return `mode ${before} → ${after}`;
}
