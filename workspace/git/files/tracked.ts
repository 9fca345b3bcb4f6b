import { type Git, splitRecords } from '../git.ts';
import { foldersOf, type RawName } from './names.ts';

/** What an index holds. */
export interface Tracked {
  files: RawName[];
  /** The commit of each submodule, by its path. */
  gitlinks: Map<RawName, string>;
  /** The index's spelling of a file, which on some file systems may differ in case from the one on disk. */
  find(file: RawName): RawName | undefined;
  hasFolder(folder: RawName): boolean;
}

export async function readTracked(git: Git, ignoresCase: boolean): Promise<Tracked> {
  const files: RawName[] = [];
  const gitlinks = new Map<RawName, string>();
  for (const record of splitRecords((await git.bytes(['ls-files', '-z', '--stage'])).toString('latin1'))) {
    const name = record.slice(record.indexOf('\t') + 1);
    const [mode, object = ''] = record.split(' ', 2);
    if (mode === '160000') gitlinks.set(name, object);
    else files.push(name);
  }

  const keyOf = (name: RawName) => (ignoresCase ? name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : name);
  const spellings = new Map(files.map((file) => [keyOf(file), file]));
  const folders = new Set([...files, ...gitlinks.keys()].flatMap((file) => foldersOf(keyOf(file))));
  return {
    files,
    gitlinks,
    find: (file) => spellings.get(keyOf(file)),
    hasFolder: (folder) => folders.has(keyOf(folder)),
  };
}
