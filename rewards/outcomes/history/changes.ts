import type { Range } from '../../../workspace/git/diff.ts';
import { type Git, splitRecords } from '../../../workspace/git/git.ts';
import type { ChangedFile } from '../../../workspace/git/trees.ts';

/** How many commits are read through one git process. Starting it costs more than its work. */
export const BATCH = 50;

/** The regular files that differ, for each range of commits. */
export async function readChanges(git: Git, ranges: Range[]): Promise<ChangedFile[][]> {
  const input = ranges.map(({ from, to }) => `${to} ${from}\n`).join('');
  const records = splitRecords(
    await git.text(['diff-tree', '--stdin', '--always', '-r', '-z', '--no-renames'], { input }),
  );
  const changes: ChangedFile[][] = [];
  for (let i = 0; i < records.length; i++) {
    const [, oldMode, newMode, oldBlob, newBlob] = records[i]?.match(/^:(\d{3})\d+ (\d{3})\d+ (\w+) (\w+)/) ?? [];
    if (!oldMode) {
      changes.push([]);
      continue;
    }
    const file = {
      path: records[++i] ?? '',
      before: oldMode === '100' ? oldBlob : undefined,
      after: newMode === '100' ? newBlob : undefined,
    };
    if (file.before !== file.after) changes.at(-1)?.push(file);
  }
  if (changes.length !== ranges.length) throw new Error('git lacks some of the commits.');
  return changes;
}
