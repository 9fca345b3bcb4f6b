import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { exactPattern, folderOf, foldersOf, patternFromRoot } from './names.ts';

/** Whether an untracked path is left out of snapshots. A folder's path ends in '/'. */
export type IsIgnored = (entry: string) => boolean;

/**
 * Reads a worktree's ignore files with no git process. Each call of the result gives a view of the files as they are
 * then; a matcher is compiled again only when its text has changed.
 * In `excludesFile`, paths from the root are final, while a .gitignore can overrule the other patterns.
 */
export function ignoreRules(root: string, excludesFile: string): () => IsIgnored {
  const compiled = new Map<string, { text: string; parent?: Ignore; matcher: Ignore }>();
  let final = { text: '', paths: new Set<string>() };

  function compile(key: string, text: string, patterns: (lines: string[]) => string[], parent?: Ignore): Ignore {
    const known = compiled.get(key);
    if (known?.text === text && known.parent === parent) return known.matcher;
    const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true })
      .add(parent ?? [])
      .add(patterns(lines));
    compiled.set(key, { text, parent, matcher });
    return matcher;
  }

  return () => {
    const excludes = textOf(excludesFile);
    if (final.text !== excludes) final = { text: excludes, paths: new Set(excludes.split('\n')) };
    const { paths } = final;
    const defaults = compile('defaults', excludes, (lines) => lines.filter((line) => !line.startsWith('/')));
    const seen = new Map<string, Ignore>();

    function matcherIn(folder: string): Ignore {
      const known = seen.get(folder);
      if (known) return known;
      const parent = folder === '' ? defaults : matcherIn(folderOf(folder));
      const text = textOf(path.join(root, folder, '.gitignore'));
      const restated = (lines: string[]) => lines.map((line) => lineFromRoot(folder, line));
      const matcher = text === '' ? parent : compile(folder, text, restated, parent);
      seen.set(folder, matcher);
      return matcher;
    }

    return (entry) =>
      [...foldersOf(entry), entry].some((part) => paths.has(exactPattern(part))) ||
      matcherIn(folderOf(entry)).ignores(entry);
  };
}

function lineFromRoot(folder: string, line: string): string {
  return line.startsWith('!') ? `!${patternFromRoot(folder, line.slice(1))}` : patternFromRoot(folder, line);
}

/** Like git, takes a link or an unreadable file for no rules. Synchronous, as that is ten times quicker here. */
function textOf(file: string): string {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isFile()
      ? readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
      : '';
  } catch {
    return '';
  }
}
