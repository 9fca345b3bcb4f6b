import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { escapeRegExp } from '../../escape-regexp.ts';

/** A package's folder as output shows it, from the root. Empty for the root itself, or for a place outside it. */
export function folderFrom(root: string, shown = '.'): string {
  const folder = path.posix.normalize(replaceFolder(`${shown}/`, root, './')).replace(/\/$/, '');
  return /^(\/|\.+(\/|$))/.test(folder) ? '' : folder;
}

/**
 * Rewrites absolute paths as they read from `folder`, like the relative ones that a package's tools print.
 * Done to the whole text, since messages name files too, and must read the same from any worktree.
 */
export function seenFrom(folder: string, text: string, root: string): string {
  if (folder === '') return replaceFolder(text, root, '');
  const up = '../'.repeat(folder.split('/').length);
  return replaceFolder(replaceFolder(text, path.posix.join(root, folder), ''), root, up);
}

/** Some runners start a package's tools at the root, which then name the package's folder themselves. */
export function fromRoot(folder: string, file: string): string {
  const isFromRoot = folder === '' || file.startsWith(`${folder}/`) || file.startsWith('/');
  return isFromRoot ? file : path.posix.join(folder, file);
}

function replaceFolder(text: string, absolute: string, replacement: string): string {
  const folder = absolute.replace(/\/$/, '');
  if (folder === '') return text;
  // macOS reaches its temporary folders through links into /private.
  const spellings = [folder, `/private${folder}`].flatMap((spelling) => [pathToFileURL(spelling).href, spelling]);
  const anySpelling = spellings.map(escapeRegExp).join('|');
  return text.replace(new RegExp(`(?<![\\w.-])(?:${anySpelling})/`, 'g'), replacement);
}
