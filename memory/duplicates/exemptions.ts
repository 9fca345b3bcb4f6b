import path from 'node:path/posix';
import { type LocatedFunction, overlaps, sharesLanguage } from '../index/located.ts';

/** In nodes. */
const ONE_EXPRESSION = 13;

/** Whether two alike functions are two, and one could stand in for the other. */
export function couldReplace(original: LocatedFunction, copy: LocatedFunction): boolean {
  if (original.fn.trivial || !sharesLanguage(original, copy) || overlaps(original, copy)) return false;
  return !differByConstants(original, copy) && !areBuildVariants(original, copy);
}

/**
 * Some functions have no logic to share, and their constants are all that they say: `isOpenBrace` beside `isCloseBrace`,
 * or the method by which each plug-in states its name.
 */
function differByConstants(a: LocatedFunction, b: LocatedFunction): boolean {
  if (a.fn.constants === undefined || b.fn.constants === undefined || a.fn.constants === b.fn.constants) return false;
  const isSameMethod =
    a.symbol === b.symbol && !!a.fn.container && !!b.fn.container && a.fn.container !== b.fn.container;
  return isSameMethod || Math.max(a.fn.size, b.fn.size) <= ONE_EXPRESSION;
}

/** A Go package can declare one name twice only in files that are never built together. */
function areBuildVariants(a: LocatedFunction, b: LocatedFunction): boolean {
  const isSameName = a.symbol === b.symbol && a.fn.container === b.fn.container && a.symbol !== 'init';
  return (
    a.file.kind === 'go' &&
    isSameName &&
    a.file.path !== b.file.path &&
    path.dirname(a.file.path) === path.dirname(b.file.path)
  );
}
