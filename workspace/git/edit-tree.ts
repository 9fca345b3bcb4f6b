import { type Git, splitRecords } from './git.ts';
import { buildTree } from './scratch-index.ts';
import type { ChangedFile } from './trees.ts';

export interface Entry {
  mode: string;
  object: string;
}

/** With neither `text` nor `entry`, the file is removed. */
export interface Edit {
  path: string;
  text?: string;
  entry?: Entry;
}

/** Links too: one can stand in for a configuration file. */
export async function entriesOf(git: Git, tree: string): Promise<Map<string, Entry>> {
  const records = splitRecords(await git.text(['ls-tree', '-r', '-z', '--full-tree', tree]));
  return new Map(
    records.map((record) => {
      const tab = record.indexOf('\t');
      const [mode = '', , object = ''] = record.slice(0, tab).split(' ');
      return [record.slice(tab + 1), { mode, object }];
    }),
  );
}

/** Stores `tree` with the edits made, and returns the new tree. No file of any checkout is touched. */
export async function editTree(git: Git, tree: string, edits: Edit[]): Promise<string> {
  const records: string[] = [];
  for (const { path: file, text, entry } of edits) {
    const written = text === undefined ? undefined : await git.text(['hash-object', '-w', '--stdin'], { input: text });
    const { mode, object } = written
      ? { mode: '100644', object: written }
      : (entry ?? { mode: '0', object: '0'.repeat(tree.length) });
    records.push(`${mode} ${object}\t${file}\0`);
  }

  return buildTree(git, async (scratch) => {
    await scratch.text(['read-tree', tree]);
    await scratch.text(['update-index', '-z', '--index-info'], { input: records.join('') });
  });
}

/** The edit that makes a file as it is after its change. */
export function toEdit({ path: file, after }: ChangedFile): Edit {
  return { path: file, entry: after ? { mode: '100644', object: after } : undefined };
}
