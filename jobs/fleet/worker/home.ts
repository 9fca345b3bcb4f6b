import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { rootCertificates } from 'node:tls';
import { resolveHome } from '../../../config/home.ts';
import { readTextFile, writeWhole } from '../../../config/text-file.ts';
import { tryLock } from '../../../store/locks/file-lock.ts';
import { openStore } from '../../../store/store.ts';
import { markChildren, outwaitOrphanedGit } from '../../../workspace/git/after-crash.ts';
import { removeAll } from '../../../workspace/git/files/folders.ts';
import { endStrays } from '../../../workspace/shell/descendants.ts';
import type { Host } from '../../project.ts';
import { sweepCopies } from '../../recovery/copies.ts';
import { worktreeNames } from '../../recovery/sweep.ts';

/** Takes the first folder that no living worker has, so that one which starts again finds its caches warm. */
export async function openWorkerHome({ BURNISH_REDIS_URL: _, ...env }: NodeJS.ProcessEnv) {
  for (let number = 1; ; number++) {
    const home = path.join(resolveHome(env), 'workers', String(number));
    await mkdir(home, { recursive: true, mode: 0o700 });
    const unlock = tryLock(path.join(home, 'taken'));
    if (!unlock) continue;

    // With no Redis in its environment, what an errand asks for is done here.
    const host: Host = { store: await openStore(await realpath(home)), env };
    await clearLeftovers(host);
    function close(): void {
      host.store.close();
      unlock?.();
    }
    return { host, number, close };
  }
}

/** Has git trust what Node does. Or a worker would join behind a private CA, and then fail every job. */
export async function shareCertificates({ store, env }: Host): Promise<void> {
  const extra = env.NODE_EXTRA_CA_CERTS && (await readTextFile(env.NODE_EXTRA_CA_CERTS));
  if (!extra || env.GIT_SSL_CAINFO) return;
  const file = path.join(store.home, 'certificates.pem');
  await writeWhole(file, [...rootCertificates, extra].join('\n'));
  process.env.GIT_SSL_CAINFO = file;
}

/** A dead worker's jobs have gone on elsewhere. */
async function clearLeftovers({ store }: Host): Promise<void> {
  const roots = [...(await worktreeNames(store))].map((name) => path.join(store.home, 'worktrees', name));
  for (const root of roots) endStrays(root);
  if (roots.length > 0) await outwaitOrphanedGit(store.home, roots);
  markChildren(store.home);
  for (const root of roots) await Promise.all([removeAll(root), removeAll(`${root}.state`)]);
  await sweepCopies(store);
  store.owners.forgetDead();
}
