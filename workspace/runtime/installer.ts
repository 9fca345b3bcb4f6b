import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import type { Secrets } from '../../config/secrets/scrub.ts';
import { storageFaultIn } from '../../config/storage-faults.ts';
import { writeWhole } from '../../config/text-file.ts';
import { editTree, toEdit } from '../git/edit-tree.ts';
import { treeOf } from '../git/refs.ts';
import type { Repository } from '../git/repository.ts';
import { usersCheckout } from '../git/repository.ts';
import { changedFiles, listFiles } from '../git/trees.ts';
import { fromRaw } from '../raw-text.ts';
import { clip } from '../shell/clip.ts';
import type { Purpose } from '../shell/launch.ts';
import type { CommandResult } from '../shell/shell.ts';
import type { Worktree } from '../worktree.ts';
import { type CopiedFiles, copyFiles } from './copied-files.ts';
import { furnish, hasRoomFor, readJson } from './environments/copy.ts';
import type { Environments } from './environments/environments.ts';
import { copyInstalledPackages } from './installed-packages.ts';
import { holdTo, type Inventory, inventoryFileOf, lacksFiles, takeInventory } from './inventory.ts';
import { isLockfile, setupTreeOf, toRelock } from './manifests.ts';
import { type Unread, watchReads } from './reads.ts';
import type { Runtime } from './runtime.ts';
import { cargoBuilds, emptied, filesWithSecrets, leftovers, settingAside } from './set-aside.ts';

export interface InstallerOptions {
  repository: Repository;
  worktree: Worktree;
  base: string;
  /** The tree whose set-up may have the secrets, if there is one. */
  trusted(): Promise<string | undefined>;
  runtime: Pick<Runtime, 'reset' | 'port' | 'toolchainFault'>;
  environments: Environments;
  /** Runs the set-up even if an environment is kept. */
  setsUpAfresh?: boolean;
  secrets: Secrets;
  setup?: string;
  /** By default, `setup` without what freezes its lockfile. */
  relock?: string;
  copied: CopiedFiles;
  run(command: string, purpose: Purpose): Promise<CommandResult>;
}

interface Remains {
  intact?: Inventory;
  isIntact: boolean;
}

const PYTHON_MANIFEST = /(^|\/)(pyproject\.toml|setup\.py|Pipfile|environment\.ya?ml|[^/]*requirements[^/]*\.txt)$/;

/** Keeps the worktree's dependencies as its manifests name them. A kill at any point only costs another set-up. */
export function createInstaller({ repository, worktree, setup, relock, copied, ...options }: InstallerOptions) {
  const { git } = repository;
  const { environments } = options;
  const treeFile = path.join(worktree.stateFolder, 'installed-tree');
  const inventoryFile = inventoryFileOf(worktree);
  const installedTree = () => readFile(treeFile, 'utf8').catch(() => undefined);

  async function wantedFor(work: string): Promise<string> {
    const base = (await options.trusted()) ?? options.base;
    return setup && !repository.source?.isSealed ? setupTreeOf(repository, { base, work }) : treeOf(git, base);
  }

  /** Deletes what the set-up did not make. Gives what is untouched of the rest, and whether that is all of it. */
  async function keepOnlyInstalled(): Promise<Remains> {
    if (!(await installedTree())) return { isIntact: false };
    const inventory: Inventory = new Map(await readJson(inventoryFile));
    const intact = await holdTo(inventory, worktree);
    return { intact, isIntact: !lacksFiles(intact, inventory) };
  }

  async function noteInstalled(tree: string, inventory: Inventory): Promise<void> {
    await writeFile(inventoryFile, JSON.stringify([...inventory]));
    await writeWhole(treeFile, tree);
  }

  /** A private set-up installs what the Coder chose, so it gets no secret. */
  async function runSetup(command: string, { isPrivate }: { isPrivate: boolean }): Promise<void> {
    await options.runtime.reset();
    const secret = isPrivate ? await filesWithSecrets(worktree, { copied, secrets: options.secrets }) : [];
    const stands = [...secret.map(emptied), ...(await leftovers(worktree))];
    const { exitCode, timedOut, output } = await settingAside(worktree, stands, () =>
      options.run(command, isPrivate ? 'private-setup' : 'setup'),
    );
    if (exitCode === 0) return;
    if (isPrivate) {
      const how = timedOut ? 'timed out' : 'failed';
      throw new Problem(
        'invalid',
        `A manifest has changed, so \`${command}\` ran, and ${how}. Mend the manifest, or undo the change. It ran without secrets or registry credentials: if it needs them, tell the user.\n${clip(output, 3000)}`,
      );
    }
    const fault = timedOut ? undefined : options.runtime.toolchainFault({ command, output });
    if (fault) throw new Problem('unavailable', `The set-up \`${command}\` failed. ${fault}`);
    const remedy = timedOut ? 'timed out. Raise checks.timeoutSeconds' : 'failed. Mend it, or change checks.setup';
    throw new Problem('unavailable', `The set-up \`${command}\` ${remedy} in burnish.json.\n${clip(output, 1500)}`);
  }

  /** Does `work` on the files of `tree`, and then brings back those that were there. */
  function on<T>(tree: string, work: () => Promise<T>): Promise<T> {
    return worktree.leavingNoTrace(() => worktree.restore(tree).then(work));
  }

  async function installHere<T>(install: () => Promise<T>): Promise<T> {
    await copyFiles(copied, { from: usersCheckout(repository).root, to: worktree.root });
    return install().finally(() => worktree.excludeUntracked());
  }

  /** Undefined if no environment is kept for the tree, or it could not be had whole. */
  async function takePrepared(tree: string, intact?: Inventory): Promise<Inventory | undefined> {
    try {
      const environment = await (await environments.find(tree))?.open();
      if (!environment || !(intact || hasRoomFor(environment, worktree))) return undefined;
      return await furnish(environment, worktree, intact);
    } catch (error) {
      if (storageFaultIn(error)) throw error;
      return undefined;
    }
  }

  /** The trusted set-up starts from nothing, and what it makes is kept for other worktrees. */
  async function installTrusted(tree: string, intact?: Inventory): Promise<Inventory> {
    if (!intact) await holdTo(new Map(), worktree);
    const prepared = setup && !options.setsUpAfresh && (await takePrepared(tree, intact));
    if (prepared) return prepared;

    await holdTo(new Map(), worktree);
    const unread = await installHere(async () => {
      if (!setup) return void (await copyInstalledPackages(repository, worktree));
      const stopWatching = await watchReads(git, worktree, tree);
      await runSetup(setup, { isPrivate: false });
      return stopWatching();
    });
    const inventory = await takeInventory(worktree);
    if (unread && !copied.isCut && (await isSelfContained(repository, worktree, { inventory, unread }))) {
      // With no room for a copy, the set-up just runs again next time.
      await environments.keep(worktree, { inventory, unread, port: options.runtime.port }).catch(() => {});
    }
    return inventory;
  }

  /** The trusted set-up goes first, as only it can fetch what needs credentials. */
  async function install(work: string, wanted: string, { intact, isIntact }: Remains): Promise<void> {
    const trusted = setup ? await options.trusted() : wanted;
    const repairable = (await installedTree()) === trusted ? intact : undefined;
    await rm(treeFile, { force: true });
    if (wanted === trusted) {
      const make = () => installTrusted(wanted, repairable);
      // Copies of the checkout's packages do not depend on the files around them.
      const needsBase = setup || copied.paths.length > 0;
      return noteInstalled(wanted, await (needsBase ? on(wanted, make) : make()));
    }
    if (!trusted && !isIntact) await holdTo(new Map(), worktree);
    if (trusted && !isIntact) await on(trusted, () => installTrusted(trusted, repairable));

    const installed = await on(wanted, async () => {
      await installHere(() => runSetup(relock ?? toRelock(setup ?? ''), { isPrivate: true }));
      return worktree.snapshot();
    });
    const relocked = (await changedFiles(git, wanted, installed)).filter((file) => isLockfile(file.path));
    const tree = relocked.length > 0 ? await editTree(git, work, relocked.map(toEdit)) : work;
    if (tree !== work) await worktree.restore(tree);
    await noteInstalled(tree === work ? wanted : await wantedFor(tree), await takeInventory(worktree));
  }

  let arriving: Promise<unknown> = Promise.resolve();

  return {
    /** Resolves when what `provideBehind` has begun is in place. */
    arrived: () => arriving,

    /** Puts the kept environment in place once it is `ready`. The Coder may be editing, so git is not used on the files. */
    provideBehind(ready: Promise<unknown>): Promise<unknown> {
      arriving = ready.then(async () => {
        const trusted = await options.trusted();
        const inventory = trusted && setup && !(await installedTree()) && (await takePrepared(trusted));
        if (inventory) await noteInstalled(trusted, inventory);
      });
      return arriving;
    },

    /**
     * Runs the set-up unless it has run for these manifests. With `strictly`, also leaves no other ignored file.
     * `files` is a snapshot that has just been taken.
     */
    async provide({ strictly, files }: { strictly: boolean; files?: string }): Promise<void> {
      await arriving;
      if (!setup && !strictly && (await installedTree())) return;
      const work = files ?? (await worktree.snapshot());
      const wanted = await wantedFor(work);
      const isCurrent = wanted === (await installedTree());
      if (isCurrent && !strictly) return;
      const remains = await keepOnlyInstalled();
      if (!isCurrent || !remains.isIntact) await install(work, wanted, remains);
    },
  };
}

/** Whether a copy of the inventory's files is all that another worktree needs, as far as that can be seen. */
async function isSelfContained(
  { git }: Repository,
  worktree: Worktree,
  { inventory, unread }: { inventory: Inventory; unread: Unread },
): Promise<boolean> {
  // No inventory lists them.
  if ((await cargoBuilds(worktree)).length > 0) return false;
  const names = [...inventory.keys()];
  if (names.some((name) => worktree.submoduleOf(fromRaw(name)) !== undefined)) return false;
  // Without a virtual environment here, Python's packages have gone where they belong to this worktree's path.
  if (names.some((name) => /(^|\/)(\.venv|pyvenv\.cfg)$/.test(name))) return true;
  const unused = new Set(unread.paths);
  const isInstalledFrom = (file: string) => PYTHON_MANIFEST.test(file) && !unused.has(file);
  if ((await listFiles(git, unread.tree)).some((file) => isInstalledFrom(file.path))) return false;
  return (await readdir(path.join(worktree.stateFolder, 'caches/.local/lib')).catch(() => [])).length === 0;
}
