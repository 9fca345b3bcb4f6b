import type { Place } from '../../shapes/attempt.ts';
import type { Chunk, FunctionFacts } from '../../shapes/code/chunk.ts';
import type { BlobSummary } from '../../store/tables/caches/indexed-blobs.ts';
import type { Entry } from './entry.ts';

export type IndexedFile = Entry & Omit<BlobSummary, 'exclusion'>;

/** A chunk at one of its paths. */
export interface Located extends Chunk {
  file: IndexedFile;
  position: number;
}

export interface LocatedFunction extends Located {
  fn: FunctionFacts;
}

export interface Hit {
  chunk: Located;
  score: number;
}

export function isFunction(chunk: Located): chunk is LocatedFunction {
  return chunk.fn !== undefined;
}

export function placeOf({ file, symbol, fn, startLine, endLine }: Located): Place {
  return { file: file.path, symbol, ...(fn?.container && { container: fn.container }), startLine, endLine };
}

/** Tells a chunk from every other in one tree. */
export function identityOf({ file, position }: Pick<Located, 'file' | 'position'>): string {
  return `${position}:${file.path}`;
}

/** True of a chunk and itself, and of one that lies inside the other. */
export function overlaps(a: Located, b: Located): boolean {
  if (a.file.path !== b.file.path || a.file.key !== b.file.key) return false;
  const isWithin = (inner: Located, outer: Located) =>
    inner.startLine >= outer.startLine &&
    inner.endLine <= outer.endLine &&
    (outer.startLine < outer.endLine || inner.fn?.container === outer.symbol);
  return a.position === b.position || isWithin(a, b) || isWithin(b, a);
}

/** A set of chunks that tells whether any of them overlaps another, without a look at each. */
export function coverage(chunks: Located[] = []) {
  const byLine = new Map<string, Located[]>();
  const linesOf = ({ file, startLine, endLine }: Located) =>
    Array.from({ length: endLine - startLine + 1 }, (_, i) => `${startLine + i}:${file.path}`);
  const add = (chunk: Located) => {
    for (const line of linesOf(chunk)) byLine.set(line, [...(byLine.get(line) ?? []), chunk]);
  };
  chunks.forEach(add);
  return {
    add,
    overlaps: (chunk: Located) =>
      linesOf(chunk).some((line) => byLine.get(line)?.some((other) => overlaps(other, chunk))),
  };
}

/** Whether code in one file could import the other's. */
export function sharesLanguage(a: Located, b: Located): boolean {
  const familyOf = ({ file }: Located) =>
    file.kind === 'typescript' || file.kind === 'tsx' ? 'javascript' : file.kind;
  return familyOf(a) === familyOf(b);
}
