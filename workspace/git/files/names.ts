// Paths in a worktree are given from its root. A folder's ends in '/', and the root's own is ''.
import { toRaw } from '../../raw-text.ts';

/** A path with one character for each byte, as a file's name need not be UTF-8. */
export type RawName = string;

/** Where an entry is on disk. With no '/' at its end, which would lead through a link. */
export function locate(root: string, name: RawName): Buffer {
  return Buffer.from(`${toRaw(root)}/${name}`.replace(/\/$/, ''), 'latin1');
}

export function folderOf(entry: string): string {
  return entry.slice(0, entry.lastIndexOf('/', entry.length - 2) + 1);
}

/** The folders that lead to an entry, from the top and without the root. */
export function foldersOf(entry: string): string[] {
  const folder = folderOf(entry);
  return folder === '' ? [] : [...foldersOf(folder), folder];
}

/** A pattern that matches this path, given from the root, and nothing else. */
export function exactPattern(file: string): string {
  return `/${escapeGlob(file)}`;
}

/** Restates a pattern of `folder`'s .gitignore or .gitattributes as one of the root's. */
export function patternFromRoot(folder: string, pattern: string): string {
  if (folder === '') return pattern;
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  return `/${escapeGlob(folder)}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

function escapeGlob(text: string): string {
  return text.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?');
}
