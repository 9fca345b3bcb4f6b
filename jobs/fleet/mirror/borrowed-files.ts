// A mirror's copies of the files that the checkout lends: see lent-files.ts.
import { rmdir } from 'node:fs/promises';
import path from 'node:path';
import { batchesOf } from '../../../config/batches.ts';
import { readTextFile, writeWhole } from '../../../config/text-file.ts';
import { reclaimFolder, removeAll } from '../../../workspace/git/files/folders.ts';
import { entryAt } from '../../../workspace/paths.ts';
import type { Visit } from './commits.ts';
import type { LentFile } from './lent-files.ts';
import { digestOf } from './order.ts';

/** A file's stamp on the coordinator, and that of its copy here, which a checkout may have written over. */
type Copies = Map<string, [theirs: string, ours: string]>;

const AT_ONCE = 8;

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
        // A committed link on the way would lead out of the mirror.
        const folders = due.map((file) => (file.kind === 'folder' ? file.path : path.dirname(file.path)));
        for (const folder of new Set(folders)) if (folder !== '.') await reclaimFolder(root, folder);
        for (const batch of batchesOf(due, AT_ONCE)) {
          const fetches = batch.map(async (file) => {
            if (file.kind !== 'folder') await fetchFile(visit, file);
            copies.set(file.path, [file.stamp, stampOf(file.path)]);
          });
          await Promise.allSettled(fetches);
          await Promise.all(fetches);
        }
        await remove(copies, unused);
      } finally {
        await save();
      }
    },

    release: (visit: Visit): void => void inUse.delete(visit),
  };
}
