/** A pattern that matches this path, given from the root, and nothing else. */
export function exactPattern(file: string): string {
  return `/${escapeGlob(file)}`;
}

/** Restates a pattern of `folder`'s .gitignore or .gitattributes as one of the root's. `folder` is '' or ends in '/'. */
export function patternFromRoot(folder: string, pattern: string): string {
  if (folder === '') return pattern;
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  return `/${escapeGlob(folder)}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

function escapeGlob(text: string): string {
  return text.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?');
}
