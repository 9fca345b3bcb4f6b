import { existsSync } from 'node:fs';
import { appendFile, realpath, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../config/problem.ts';
import { readTextFile, writeWhole } from '../config/text-file.ts';
import { removeAll } from './git/files/folders.ts';
import type { Listings } from './git/files/listings.ts';
import { exactPattern, type RawName } from './git/files/names.ts';
import { WorkingCopy } from './git/files/working-copy.ts';
import { createHolds } from './git/holds.ts';
import { createTurns } from './git/locks.ts';
import { areWhole } from './git/presence.ts';
import { resolveCommit } from './git/refs.ts';
import type { Repository } from './git/repository.ts';
import { checkOut, LAYOUT_FILE, relink } from './git/setup/check-out.ts';
import { type Origin, readOrigin } from './git/setup/origin.ts';
import { keepSpare, sparesOf, type Use } from './git/setup/spares.ts';
import { fromRaw, toRaw } from './raw-text.ts';

const RETURN_TO = 'return-to';

/**
 * One run's own copy of the repository. Snapshots go through an index, settings and attributes that lie outside it,
 * so nothing that the Coder does in there changes how Burnish commits. Calls may overlap: they take turns.
 */
export class Worktree {
  readonly root: string;
  /** Beside the worktree, for what Burnish knows about it. */
  readonly stateFolder: string;
  readonly excludesFile: string;
  readonly #home: string;
  readonly #repository: Repository;
  readonly #inTurn = createTurns();
  readonly #holds: ReturnType<typeof createHolds> | undefined;
  #commit = 'HEAD';
  #opened: WorkingCopy | undefined;

  static async at(repository: Repository, home: string, runId: string): Promise<Worktree> {
    return new Worktree(repository, await realpath(home), runId);
  }

  private constructor(repository: Repository, home: string, name: string) {
    const root = path.join(home, 'worktrees', name);
    this.#home = home;
    this.#repository = repository;
    this.root = root;
    this.stateFolder = `${root}.state`;
    this.excludesFile = this.#state('excludes');
    // Nothing collects a copy's garbage.
    this.#holds = repository.source ? undefined : createHolds(repository.git, path.basename(root));
  }

  /** True from `markReady` until `remove`, also for a process that takes the run over. */
  get isReady(): boolean {
    return existsSync(this.#state('ready')) && this.#exists && existsSync(this.root);
  }

  /**
   * Checks `commit` out afresh, or leaves nothing. Filters and submodule URLs are chosen by `base`,
   * which must be given when `commit` holds the Coder's work.
   */
  async create(commit: string, base = commit, use: Use = 'runs'): Promise<void> {
    if (existsSync(this.root) || existsSync(this.stateFolder)) await this.remove();
    try {
      const hash = await resolveCommit(this.#repository.git, commit);
      if (!(await areWhole(this.#repository.git, [hash]))) {
        const remedy = 'Fetch the branch that had it, or run `git fetch --unshallow`.';
        throw new Problem(
          'unavailable',
          `${this.#repository.root} lacks the history of ${base.slice(0, 7)}. ${remedy}`,
        );
      }
      this.#commit = hash;
      // A copy is kept from later work, which a spare could hold.
      const spares = this.#repository.source ? undefined : sparesOf(this.#home, this.#repository.id, use);
      const wanted = { commit: hash, base: base === commit ? hash : base, spares };
      this.#opened = new WorkingCopy(this, await checkOut(await this.#origin(), this, wanted));
    } catch (error) {
      await this.remove();
      throw error;
    }
  }

  async markReady(): Promise<void> {
    await writeFile(this.#state('ready'), '');
  }

  /** Its own root, then those of its submodules. */
  get roots(): string[] {
    return this.#copy.all.map((copy) => copy.root);
  }

  /** For looking through its folders without reading again those that have not changed. */
  get listings(): Listings {
    return this.#copy.listings;
  }

  /** The topmost files and folders that snapshots leave out, those in submodules too. */
  async ignoredEntries(): Promise<RawName[]> {
    const entries: RawName[][] = [];
    await this.#inEach(async (copy) => {
      const prefix = toRaw(`${copy.root}/`.slice(this.root.length + 1));
      entries.push((await copy.ignoredEntries()).map((entry) => prefix + entry));
    });
    return entries.flat();
  }

  trackedButIgnored(signal: AbortSignal): Promise<string[]> {
    return this.#inTurn(() => this.#copy.trackedButIgnored(signal));
  }

  /** Keeps the files that are untracked now, such as those that a set-up made, out of every snapshot. */
  excludeUntracked(): Promise<void> {
    return this.#inEach((copy) => copy.excludeUntracked());
  }

  /** Keeps what is about to be put at these paths out of every snapshot, also of one that is under way. */
  exclude(entries: RawName[]): Promise<void> {
    const patterns = entries.map((entry) => `${exactPattern(fromRaw(entry))}\n`);
    return this.#inTurn(() => appendFile(this.excludesFile, patterns.join('')));
  }

  /** Whether snapshots would leave this file out. */
  ignores(file: string): Promise<boolean> {
    return this.#inTurn(async () => this.submoduleOf(file) !== undefined || this.#copy.ignores(file));
  }

  /** The path of the submodule that a file lies in, if any. */
  submoduleOf(file: string): string | undefined {
    return this.#copy.layout.submodules.find((link) => `${file}/`.startsWith(`${link.path}/`))?.path;
  }

  /** The folders outside the worktree that git needs to read inside it. Those of submodules are known after `create`. */
  async objectFolders(): Promise<string[]> {
    const origins = this.#exists ? this.#copy.all.map((copy) => copy.layout.origin) : [await this.#origin()];
    return [...new Set(origins.flatMap((origin) => origin.objectFolders))];
  }

  /** Stores the files as they are now, and returns their tree. Edits inside submodules are undone. */
  snapshot(): Promise<string> {
    return this.#outlastingGc(async () => {
      const tree = await this.#copy.snapshot();
      await this.#holds?.add(this.#commit, tree);
      return tree;
    });
  }

  /** Makes the files match `tree`. Ignored files stay, and submodules stay at the commits that `create` gave them. */
  restore(tree: string): Promise<void> {
    return this.#outlastingGc(async () => {
      await this.#copy.restore(tree);
      await this.#holds?.add(this.#commit, tree);
    });
  }

  /** Leaves its commit and snapshots to `git gc`. The files stay. */
  releaseSnapshots(): Promise<void> {
    this.#commit = 'HEAD';
    return this.#inTurn(async () => this.#holds?.release());
  }

  /** Runs `work`, which is given the files' tree, then undoes whatever it did to the files. After a crash, `recover` does that. */
  async leavingNoTrace<T>(work: (tree: string) => Promise<T>): Promise<T> {
    const tree = await this.snapshot();
    const note = this.#state(RETURN_TO);
    const isOutermost = !existsSync(note);
    if (isOutermost) await writeWhole(note, tree);
    try {
      return await work(tree);
    } finally {
      await this.restore(tree);
      if (isOutermost) await rm(note);
    }
  }

  /** Follows a checkout that has moved, clears the locks of a killed git, and ends a detour that a crash cut short. Only for the run's new owner. */
  async recover(): Promise<void> {
    if (!this.#exists) return;
    const { folder, commonDir } = this.#copy.layout.origin;
    if (folder !== this.#repository.root || !existsSync(commonDir)) {
      await relink(await this.#origin(), this.#copy.all);
      this.#opened = undefined;
    }
    await this.#inEach((copy) => copy.unlock());
    const tree = this.isReady ? await readTextFile(this.#state(RETURN_TO)) : undefined;
    if (tree) await this.restore(tree);
    await rm(this.#state(RETURN_TO), { force: true });
  }

  remove(): Promise<void> {
    return this.#inTurn(async () => {
      this.#opened = undefined;
      await rm(this.#state('ready'), { force: true });
      // With no spare, the next worktree is just checked out afresh.
      await keepSpare(this).catch(() => {});
      await removeAll(this.root);
      await this.#holds?.release();
      await removeAll(this.stateFolder);
    });
  }

  get #exists(): boolean {
    return existsSync(this.#state(LAYOUT_FILE));
  }

  get #copy(): WorkingCopy {
    if (!this.#opened && !this.#exists) {
      throw new Problem('unavailable', `The worktree ${this.root} is gone. Send a message to try again.`);
    }
    this.#opened ??= new WorkingCopy(this);
    return this.#opened;
  }

  /** Objects can be pruned in the moment before they are held, and a new clone never had them. The files still do. */
  #outlastingGc<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(() =>
      work().catch(async () => {
        await this.#copy.distrustIndex();
        return work();
      }),
    );
  }

  #inEach(work: (copy: WorkingCopy) => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      for (const copy of this.#copy.all) await work(copy);
    });
  }

  #origin(): Promise<Origin> {
    return readOrigin(this.#repository.git, this.#repository.root);
  }

  #state(name: string): string {
    return path.join(this.stateFolder, name);
  }
}
