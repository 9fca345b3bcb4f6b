import path from 'node:path/posix';

/** A copy that is to call its original from another file. */
export interface Site {
  /** The copy's file, and the original's. */
  from: string;
  to: string;
  /** What to import: the function, or for a method its class. */
  name: string;
  /** The text of a file in the change's result; undefined when there is none. */
  read(file: string): string | undefined;
}

/** The import to write; or that none is needed, or that none is possible. */
type Access = { statement: string } | 'same package' | 'unreachable';

export interface ImportRules {
  /** The names of the files, in any folder above either side, that `access` may read. */
  manifests: string[];
  access(site: Site): Access;
}

/** The folders above a file, the nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

export function nearestManifest(site: Site, file: string, name: string): { folder: string; text: string } | undefined {
  for (const folder of foldersAbove(file)) {
    const text = site.read(path.join(folder, name));
    if (text !== undefined) return { folder, text };
  }
  return undefined;
}

export function areNeighbours({ from, to }: Site): boolean {
  return path.dirname(from) === path.dirname(to);
}
