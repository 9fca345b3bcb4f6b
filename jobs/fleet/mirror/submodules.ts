// A worker has no credentials, so it gets submodules from the coordinator, and keeps them where git would.
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { messageOf, Problem } from '../../../config/problem.ts';
import { writeWhole } from '../../../config/text-file.ts';
import { HASH } from '../../../workspace/git/ask-once.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { areWhole } from '../../../workspace/git/presence.ts';
import { defaultTarget, findCommit } from '../../../workspace/git/refs.ts';
import { usersCheckout } from '../../../workspace/git/repository.ts';
import { configText } from '../../../workspace/git/setup/copy-base.ts';
import { fetchMissing, gitOf, type Origin, promisorOf } from '../../../workspace/git/setup/origin.ts';
import { findSubmodule, gitlinksOf, submoduleIn } from '../../../workspace/git/setup/submodules.ts';
import type { Project } from '../../project.ts';
import { checkoutConfigOf, extrasOf, originOf } from './git-state.ts';
import { fetchLargeFiles } from './large-files.ts';
import { type Link, linkTo, passOver } from './link.ts';
import { digestOf } from './order.ts';
import { remembered, thisMinute } from './remembered.ts';

/** A commit of the checkout, and the path of each submodule on the way down. Only what a commit pins can be asked for. */
const Address = z.tuple([z.string().regex(HASH)], z.string());
type Address = z.infer<typeof Address>;

const found = remembered<Origin | undefined>();

/** On the coordinator. Undefined for a submodule that its own worktrees would leave empty. */
export function submoduleAt({ repository, store, scrub }: Project, written: string): Promise<Origin | undefined> {
  const checkout = usersCheckout(repository);
  return found(`${checkout.root} ${written}`, thisMinute(), async () => {
    const [top, ...paths] = parseAddress(written);
    let origin: Origin | undefined = await originOf(checkout);
    let [commit, base] = [top, await trustedWith(checkout.git, top)];
    for (const place of paths) {
      const parent: Origin = origin;
      const link = (await gitlinksOf(gitOf(parent), commit)).find((one) => one.path === place);
      if (!link) return undefined;
      const name = `submodule-${digestOf([parent.gitDir, place])}`;
      const scratch = path.join(store.home, 'caches', String(checkout.id), name);
      origin = await store.cache
        .exclusively(name, () => findSubmodule(parent, link, { base, scratch }))
        .catch((error: unknown) => {
          // Git's complaint may quote a URL with its credentials.
          throw new Problem('not-found', scrub(messageOf(error)));
        });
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
  return {
    objectFormat: origin.objectFormat,
    config: checkoutConfigOf(origin),
    hasLargeFiles,
    isPartial: Boolean(promisorOf(origin)),
  };
}

interface Level {
  gitDir: string;
  commit: string;
  /** Leads to `commit`, if that is a submodule's. */
  address?: Address;
  /** Remembers the submodules' commits that are here with all that they need. */
  furnished: Set<string>;
}

/** On a worker: fetches the submodules of a commit, and theirs. Says whether all were to be had. */
export async function fetchSubmodules(
  link: Link,
  { gitDir, commit, address = [commit], furnished }: Level,
): Promise<boolean> {
  const git = gitOf({ folder: gitDir, gitDir });
  let hasAll = true;
  for (const pinned of await gitlinksOf(git, commit)) {
    const key = `${gitDir} ${pinned.path} ${pinned.commit}`;
    if (furnished.has(key)) continue;
    const { name } = await submoduleIn(git, commit, pinned.path);
    if (name === undefined || name.split('/').includes('..')) continue;
    const own: Address = [...address, pinned.path];
    const inner = { gitDir: path.join(gitDir, 'modules', name), commit: pinned.commit, address: own, furnished };
    if (await fetchSubmodule(link, inner).catch(passOver)) furnished.add(key);
    else hasAll = false;
  }
  return hasAll;
}

async function fetchSubmodule(link: Link, level: Level): Promise<boolean> {
  const { gitDir, commit, address } = level;
  const own = linkTo(link.below(`submodules/${Buffer.from(JSON.stringify(address)).toString('base64url')}`));
  const state = await own.ask<Awaited<ReturnType<typeof describeSubmodule>> | null>('state');
  if (!state) return true;

  await layOut(gitDir, state);
  const git = gitOf({ folder: gitDir, gitDir });
  if (!(await areWhole(git, [commit]))) {
    const pinned = `+${commit}:refs/heads/pinned/${commit}`;
    // A build may take its version from the tags. Of a partial clone, only this commit's files are at hand.
    if (state.isPartial) await own.fetch(git, [pinned], { options: ['--depth=1'] });
    else await own.fetch(git, [pinned, '+refs/tags/*:refs/tags/*'], { options: ['--update-shallow'] });
  }
  const hasFiles = !state.hasLargeFiles || (await fetchLargeFiles(own, { git, gitDir, config: state.config }, commit));
  return (await fetchSubmodules(link, level)) && hasFiles;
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
