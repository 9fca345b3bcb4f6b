import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { copyIfPresent } from './git/copy.ts';
import { type IsIgnored, ignoreRules } from './git/files/ignore-rules.ts';
import { type Git, gitIn, splitRecords } from './git/git.ts';
import { createTurns } from './git/in-turn.ts';
import type { Repository } from './git/repository.ts';
import { installStandIn } from './git/stand-in.ts';

/** What tools leave behind, and no commit wants, whether or not the repository ignores it. */
const DEBRIS = [
  'node_modules',
  '.venv/',
  '__pycache__/',
  '*.pyc',
  '.pytest_cache/',
  '.mypy_cache/',
  '.ruff_cache/',
  '.DS_Store',
];

const COSTLY_TO_REBUILD = /(^|\/)(node_modules|\.venv|target|\.\w+_cache)\/$/;

/**
 * One run's own copy of the repository. Snapshots go through an index that lies outside it,
 * so nothing that the Coder does with git in there changes what Burnish commits.
 */
export class Worktree {
  readonly root: string;
  /** Beside the worktree, for what Burnish knows about it. */
  readonly stateFolder: string;
  readonly excludesFile: string;
  readonly #repository: Repository;
  readonly #inTurn = createTurns();
  readonly #rules: () => IsIgnored;

  static async at(repository: Repository, home: string, runId: string): Promise<Worktree> {
    return new Worktree(repository, path.join(await realpath(home), 'worktrees', runId));
  }

  private constructor(repository: Repository, root: string) {
    this.#repository = repository;
    this.root = root;
    this.stateFolder = `${root}.state`;
    this.excludesFile = this.#state('excludes');
    this.#rules = ignoreRules(root, this.excludesFile);
  }

  /** True from `markReady` until `remove`, also for a process that takes the run over. */
  get isReady(): boolean {
    return existsSync(this.#state('ready')) && existsSync(this.root);
  }

  async create(commit: string): Promise<void> {
    await this.remove();
    await mkdir(this.stateFolder, { recursive: true });
    const { git, exclusively } = this.#repository;
    await exclusively(() => git.text(['worktree', 'add', '--quiet', '--detach', '--no-checkout', this.root, commit]));

    const fresh = gitIn(this.root);
    await fresh.text(['reset', '--quiet', '--hard', '--no-recurse-submodules']);
    const gitDir = await fresh.text(['rev-parse', '--absolute-git-dir']);
    await writeFile(this.#state('git-dir'), gitDir);
    await copyIfPresent(path.join(gitDir, 'index'), this.#state('index'));
    await installStandIn(this.root, this.#state('index'));
    await writeFile(this.excludesFile, `${DEBRIS.join('\n')}\n`);
  }

  async markReady(): Promise<void> {
    await writeFile(this.#state('provided'), (await this.#ignored()).join('\0'));
    await writeFile(this.#state('ready'), '');
  }

  /** Deletes the ignored files made since `markReady`, so that no check can pass on a file that the commit lacks. */
  async dropStrayFiles(): Promise<void> {
    const provided = splitRecords(await readFile(this.#state('provided'), 'utf8'));
    const isProvided = (entry: string) =>
      provided.some(
        (kept) => kept === entry || kept.startsWith(entry) || (kept.endsWith('/') && entry.startsWith(kept)),
      );
    for (const entry of await this.#ignored()) {
      if (!isProvided(entry) && !COSTLY_TO_REBUILD.test(entry))
        await rm(path.join(this.root, entry), { recursive: true, force: true });
    }
  }

  /** Keeps the files that are untracked now, such as those that a set-up made, out of every snapshot. */
  async excludeUntracked(): Promise<void> {
    await this.#exclude(await this.#untracked());
  }

  /** Whether snapshots would leave this file out. */
  async ignores(file: string): Promise<boolean> {
    if (!this.#rules()(file)) return false;
    const git = await this.#git({ GIT_LITERAL_PATHSPECS: '0' });
    return (await git.probe(['check-ignore', '--quiet', '--', `./${file}`])) !== undefined;
  }

  /** The folders outside the worktree that git needs to read inside it. */
  async objectFolders(): Promise<string[]> {
    const { git } = this.#repository;
    const own = await git.text(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
    const borrowed = (await git.text(['count-objects', '--verbose'])).matchAll(/^alternate: (.*)$/gm);
    return [own, ...[...borrowed].map(([, folder = '']) => folder)];
  }

  /** Stores the files as they are now, and returns their tree. */
  async snapshot(): Promise<string> {
    return this.#inTurn(async () => (await this.#stage()).text(['write-tree']));
  }

  /** Makes the files match `tree`. Ignored files stay. */
  async restore(tree: string): Promise<void> {
    await this.#inTurn(async () => {
      const git = await this.#stage();
      await git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    });
  }

  /** Runs `work`, then undoes whatever it did to the files. */
  async leavingNoTrace<T>(work: () => Promise<T>): Promise<T> {
    const tree = await this.snapshot();
    try {
      return await work();
    } finally {
      await this.restore(tree);
    }
  }

  /** Clears the lock that a git process leaves when it is killed. Only for the run's new owner. */
  async recover(): Promise<void> {
    await rm(this.#state('index.lock'), { force: true });
  }

  async remove(): Promise<void> {
    if (!existsSync(this.stateFolder)) return;
    await rm(this.#state('ready'), { force: true });
    // With the files gone first, git forgets the worktree even if it was damaged or holds submodules.
    await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
    const { git, exclusively } = this.#repository;
    await exclusively(() => git.probe(['worktree', 'remove', '--force', '--force', this.root]));
    await rm(this.stateFolder, { recursive: true, force: true });
  }

  async #stage(): Promise<Git> {
    // git lists a repository inside this one as a folder. It would add it as a broken submodule, or fail on it.
    await this.#exclude((await this.#untracked()).filter((entry) => entry.endsWith('/')));
    const git = await this.#git();
    await git.text(['add', '--all']);
    return git;
  }

  async #untracked(...options: string[]): Promise<string[]> {
    const git = await this.#git();
    return splitRecords(await git.text(['ls-files', '-z', '--others', '--exclude-standard', ...options]));
  }

  #ignored(): Promise<string[]> {
    return this.#untracked('--ignored', '--directory');
  }

  async #exclude(files: string[]): Promise<void> {
    const patterns = files.map((file) => `/${file.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}\n`);
    await appendFile(this.excludesFile, patterns.join(''));
  }

  #state(name: string): string {
    return path.join(this.stateFolder, name);
  }

  async #git(env: Record<string, string> = {}): Promise<Git> {
    return gitIn(this.root, {
      GIT_DIR: await readFile(this.#state('git-dir'), 'utf8'),
      GIT_WORK_TREE: this.root,
      GIT_INDEX_FILE: this.#state('index'),
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'core.excludesFile',
      GIT_CONFIG_VALUE_0: this.excludesFile,
      ...env,
    });
  }
}
