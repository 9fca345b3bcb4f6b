// The folders of copies that no run accounts for. Each is named as its owner, so that a dead one's can be told.
import { mkdir, readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { newId } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { removeAll } from '../../workspace/git/files/folders.ts';
import { endStrays } from '../../workspace/shell/descendants.ts';

const FOLDER = 'copies';

/** An empty folder. It goes at `release` or, once this process has died, at a sweep. So does a worktree of its name. */
export async function holdCopyFolder(store: Store) {
  const name = `copy_${store.owners.self()}_${newId()}`;
  const folder = path.join(await realpath(store.home), FOLDER, name);
  await mkdir(folder, { recursive: true });
  return { name, folder, release: () => removeCopy(store, name) };
}

export async function hasCopies({ home }: Store): Promise<boolean> {
  return (await readdir(path.join(home, FOLDER)).catch(() => [])).length > 0;
}

export async function sweepCopies(store: Store): Promise<void> {
  const home = await realpath(store.home);
  for (const name of await readdir(path.join(home, FOLDER)).catch(() => [])) {
    const [, owner] = /^copy_(\w+)_\w+$/.exec(name) ?? [];
    if (!owner || store.owners.isAlive(owner)) continue;
    endStrays(path.join(home, 'worktrees', name));
    await removeCopy(store, name);
  }
}

/** The folder goes last, since the rest is found by it. */
async function removeCopy({ home }: Store, name: string): Promise<void> {
  for (const part of [`worktrees/${name}`, `worktrees/${name}.state`, `${FOLDER}/${name}`]) {
    await removeAll(path.join(home, part));
  }
}
