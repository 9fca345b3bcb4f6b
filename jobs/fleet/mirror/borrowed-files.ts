// A mirror's copies of the files that the checkout lends: see lent-files.ts.
import { rmdir } from 'node:fs/promises';
import path from 'node:path';
import { readTextFile, writeWhole } from '../../../config/text-file.ts';
import { reclaimFolder, removeAll } from '../../../workspace/git/files/folders.ts';
import { entryAt } from '../../../workspace/paths.ts';
import type { LentFile } from './lent-files.ts';
import type { Visit } from './mirror.ts';
import { digestOf } from './order.ts';

/** A file's stamp on the coordinator, and that of its copy here, which a checkout may have written over. */
type Copies = Map<string, [theirs: string, ours: string]>;

export function createBorrowedFiles(root: string, restoreCommitted: () => Promise<unknown>) {
  const ledger = path.join(root, '.git', 'burnish-borrowed.json');
  const drafts = path.join(root, '.git', 'drafts');
  /** Jobs with other settings borrow other files, which stay while they are at work. */
  const inUse = new Map<Visit, LentFile[]>();
  let latest: { digest: string; files: LentFile[] } | undefined;

  function stampOf(name: string): string {
    const found = entryAt(path.join(root, name));
    return found?.isDirectory() ? 'folder' : `${found?.ino} ${found?.ctimeMs}`;
  }

  async function fetchFile({ link }: Visit, { path: name, kind }: LentFile): Promise<void> {
    const file = path.join(root, name);
    // A committed link on the way would lead out of the mirror.
    await reclaimFolder(root, kind === 'folder' ? name : path.dirname(name));
    if (kind === 'folder') return;
    if (entryAt(file)?.isDirectory()) await removeAll(file);
    await link.download(`file?path=${encodeURIComponent(name)}`, { file, drafts, isProgram: kind === 'program' });
  }

  /** One that stood in for a committed file gives way to that again. */
  async function remove(copies: Copies, names: string[]): Promise<void> {
    if (names.length === 0) return;
    for (const name of names.sort().reverse()) {
      const file = path.join(root, name);
      await (stampOf(name) === 'folder' ? rmdir(file).catch(() => {}) : removeAll(file));
    }
    await restoreCommitted();
    for (const name of names) copies.delete(name);
  }

  return {
    async follow(visit: Visit): Promise<void> {
      if (latest?.digest !== visit.order.filesDigest) {
        const files = await visit.link.ask<LentFile[]>('files');
        latest = { digest: digestOf(files), files };
      }
      inUse.set(visit, latest.files);
      const copies: Copies = new Map(JSON.parse((await readTextFile(ledger)) || '[]'));
      const save = () => writeWhole(ledger, JSON.stringify([...copies]));
      const used = new Set([...inUse.values()].flatMap((files) => files.map((file) => file.path)));
      const unused = [...copies.keys()].filter((name) => !used.has(name));
      const due = latest.files.filter(
        (file) => copies.get(file.path)?.join() !== `${file.stamp},${stampOf(file.path)}`,
      );
      if (due.length === 0 && unused.length === 0) return;

      await removeAll(drafts);
      // Noted first, so that no secret is forgotten here after a crash.
      for (const file of due) copies.set(file.path, ['', '']);
      await save();
      try {
        for (const file of due) {
          await fetchFile(visit, file);
          copies.set(file.path, [file.stamp, stampOf(file.path)]);
        }
        await remove(copies, unused);
      } finally {
        await save();
      }
    },

    release: (visit: Visit): void => void inUse.delete(visit),
  };
}
