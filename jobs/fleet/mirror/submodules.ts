// A worker has no credentials, so it gets submodules from the coordinator, and keeps them where git would.
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { Problem } from '../../../config/problem.ts';
import { writeWhole } from '../../../config/text-file.ts';
import { HASH } from '../../../workspace/git/ask-once.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { areWhole } from '../../../workspace/git/presence.ts';
import { defaultTarget, findCommit } from '../../../workspace/git/refs.ts';
import { usersCheckout } from '../../../workspace/git/repository.ts';
import { configText } from '../../../workspace/git/setup/copy-base.ts';
import { fetchMissing, gitOf, type Origin } from '../../../workspace/git/setup/origin.ts';
import { findSubmodule, gitlinksOf, submoduleIn } from '../../../workspace/git/setup/submodules.ts';
import type { Project } from '../../project.ts';
import { checkoutConfigOf, extrasOf, originOf } from './git-state.ts';
import { largeFilesIn } from './large-files.ts';
import { type Link, linkTo } from './link.ts';
import { digestOf } from './order.ts';
import { remembered } from './remembered.ts';

/** A commit of the checkout, and the path of each submodule on the way down. Only what a commit pins can be asked for. */
const Address = z.tuple([z.string().regex(HASH)], z.string());
type Address = z.infer<typeof Address>;

const found = remembered<Origin | undefined>();

/** On the coordinator. Undefined for a submodule that its own worktrees would leave empty. */
export function submoduleAt({ repository, store }: Project, written: string): Promise<Origin | undefined> {
  const checkout = usersCheckout(repository);
  // The minute stands for whatever the user may do to a submodule.
  const minute = String(Math.floor(Date.now() / 60_000));
  return found(`${checkout.root} ${written}`, minute, async () => {
    const [top, ...paths] = parseAddress(written);
    let origin: Origin | undefined = await originOf(checkout);
    let [commit, base] = [top, await trustedWith(checkout.git, top)];
    for (const place of paths) {
      const parent: Origin = origin;
      const link = (await gitlinksOf(gitOf(parent), commit)).find((one) => one.path === place);
      if (!link) return undefined;
      const name = `submodule-${digestOf([parent.gitDir, place])}`;
      const scratch = path.join(store.home, 'caches', String(checkout.id), name);
      origin = await store.cache.exclusively(name, () => findSubmodule(parent, link, { base, scratch }));
      if (!origin) return undefined;
      await fetchMissing(origin, link.commit);
      commit = base = link.commit;
    }
    return origin;
  });
}

function parseAddress(written: string): Address {
  try {
    return Address.parse(JSON.parse(Buffer.from(written, 'base64url').toString()));
  } catch {
    throw new Problem('invalid', "That names no submodule. Run the coordinator's version on each worker.");
  }
}

/** The commit whose URLs may be downloaded from, with the user's credentials. That is never one of a Coder's. */
async function trustedWith(git: Git, commit: string): Promise<string> {
  const teams = ['--exclude=burnish/*', '--branches', '--exclude=*/burnish/*', '--remotes', '--tags'];
  const isUnmerged = await git.text(['rev-list', '--max-count=1', commit, '--not', ...teams]);
  return isUnmerged ? ((await findCommit(git, await defaultTarget(git))) ?? 'HEAD') : commit;
}

export async function describeSubmodule(origin: Origin) {
  const { hasLargeFiles } = await extrasOf(origin);
  return { objectFormat: origin.objectFormat, config: checkoutConfigOf(origin), hasLargeFiles };
}

/** On a worker: fetches the submodules of `commit`, and theirs. `address` leads to it. */
export async function fetchSubmodules(
  link: Link,
  { gitDir, commit, address = [commit] }: { gitDir: string; commit: string; address?: Address },
): Promise<void> {
  const git = gitOf({ folder: gitDir, gitDir });
  for (const pinned of await gitlinksOf(git, commit)) {
    const { name } = await submoduleIn(git, commit, pinned.path);
    if (name === undefined || name.split('/').includes('..')) continue;
    const inner = { gitDir: path.join(gitDir, 'modules', name), commit: pinned.commit };
    const own: Address = [...address, pinned.path];
    const below = linkTo(link.below(`submodules/${Buffer.from(JSON.stringify(own)).toString('base64url')}`));
    const state = await below.ask<Awaited<ReturnType<typeof describeSubmodule>> | null>('state');
    if (!state) continue;

    await layOut(inner.gitDir, state);
    const innerGit = gitOf({ folder: inner.gitDir, gitDir: inner.gitDir });
    if (!(await areWhole(innerGit, [inner.commit]))) {
      // Its files are all that a worktree needs, and all that the coordinator may have.
      await below.fetch(innerGit, [`+${inner.commit}:refs/heads/pinned/${inner.commit}`], { options: ['--depth=1'] });
    }
    if (state.hasLargeFiles) await largeFilesIn(innerGit, inner.gitDir).fetch(below, inner.commit);
    await fetchSubmodules(link, { ...inner, address: own });
  }
}

/** Makes a git folder, or brings its settings up to date. */
export async function layOut(
  gitDir: string,
  { objectFormat, config, head = 'ref: refs/heads/main' }: Pick<Origin, 'objectFormat' | 'config'> & { head?: string },
): Promise<void> {
  for (const folder of ['objects/pack', 'refs', 'info']) await mkdir(path.join(gitDir, folder), { recursive: true });
  await writeWhole(path.join(gitDir, 'config'), `${configText(objectFormat, config)}\n`);
  await writeWhole(path.join(gitDir, 'HEAD'), `${head}\n`);
}
