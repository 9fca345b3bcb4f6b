import type { Line } from '../lines/line.ts';
import { type FilePatch, parsePatch } from './parse.ts';

/** Reads a patch, and in each file that `other` changes too, marks the changed lines that `other` lacks. */
export function parseAgainst(patch: string, other: string): FilePatch[] {
  const files = parsePatch(patch);
  const others = new Map(parsePatch(other).map((file) => [file.path, file]));
  for (const file of files) {
    const counterpart = others.get(file.path);
    if (!counterpart) continue;
    const unmatched = new Map<string, number>();
    for (const key of changedLines(counterpart).map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
    for (const line of changedLines(file)) {
      const left = unmatched.get(keyOf(line)) ?? 0;
      unmatched.set(keyOf(line), left - 1);
      line.isMarked = left <= 0;
    }
  }
  return files;
}

function changedLines({ hunks }: FilePatch): Line[] {
  return hunks.flatMap(({ lines }) => lines).filter(({ kind }) => kind !== 'kept');
}

function keyOf({ kind, text }: Line): string {
  return `${kind} ${text}`;
}
