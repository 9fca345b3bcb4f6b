import { existsSync } from 'node:fs';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import { nearest } from '../../config/validation.ts';
import { readConfined } from '../../workspace/confined-file.ts';
import { confine, entryAt, type IsHidden, SAVED_OUTPUT, savedOutputFolder } from '../../workspace/paths.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import { type OnRecord, ripgrep, searchScopes } from './ripgrep.ts';

/** In bytes, for reading and searching. */
const LARGEST_FILE = 16 * 2 ** 20;
/** pnpm, Bun and uv install a package as hard links to their store. */
const INSTALLED = /(^|\/)(node_modules|site-packages)\//;

interface Options {
  worktree: Worktree;
  isHidden: IsHidden;
  /** Matches the paths in an installed release of the project, where that would give a task's answer away. */
  releases?: RegExp;
  signal: AbortSignal;
  /** Resolves when packages that are being installed behind the Coder are in place. */
  installed?(): Promise<unknown>;
}

export type ProjectFiles = ReturnType<typeof projectFiles>;

/** The worktree as tools may see it: nothing outside it, nothing of git's, nothing that `.burnishignore` hides. */
export function projectFiles({ worktree, isHidden, releases, signal, installed }: Options) {
  const { root } = worktree;
  const scopes = searchScopes(worktree);

  /** The file's real path from the root. It need not exist. */
  async function resolve(written: string): Promise<string> {
    const file = await confine(root, written).catch(async (error: unknown) => {
      // Models make up a folder for the project, and copy any example of a path that they are given.
      const [meant] = (await list())
        .filter((known) => written.endsWith(`/${known}`))
        .sort((a, b) => b.length - a.length);
      throw meant && error instanceof Problem
        ? new Problem('invalid', `${error.message} Did you mean ${meant}?`)
        : error;
    });
    if (savedOutputName(file) !== undefined) {
      throw new Problem('invalid', `${SAVED_OUTPUT} holds saved output, which can only be read. Choose another path.`);
    }
    if (file && isHidden(file)) throw new Problem('invalid', `${written} is hidden by .burnishignore. Do without it.`);
    if (releases?.test(file)) {
      throw new Problem('invalid', `${written} is in a release of this project, which a task hides. Do without it.`);
    }
    return file;
  }

  /** A file may be reported twice. */
  async function walk(args: string[], onRecord: OnRecord): Promise<void> {
    const ifVisible: OnRecord = (file, match) =>
      isHidden(file) || releases?.test(file) || savedOutputName(file) !== undefined || onRecord(file, match);
    for (const scope of await scopes()) await ripgrep([...scope, ...args], ifVisible, { cwd: root, signal });
  }

  async function list(): Promise<string[]> {
    const files = new Set<string>();
    await walk(['--files'], (file) => Boolean(files.add(file)));
    return [...files].sort();
  }

  /** The error for a file that is not there. */
  async function missing(written: string): Promise<Problem> {
    const all = await list();
    const guess = all.length > 0 ? ` The nearest name is ${nearest(await resolve(written), all)}.` : '';
    return new Problem('invalid', `${written} does not exist.${guess}`);
  }

  return {
    resolve,
    list,
    missing,
    isTooLarge: (file: string) => (entryAt(path.join(root, file))?.size ?? 0) > LARGEST_FILE,

    /** Runs ripgrep over the project. A hard link is passed over, as it may be another name for a file outside. */
    search(args: string[], onRecord: OnRecord): Promise<void> {
      const isOwn = new Map<string, boolean>();
      return walk([`--max-filesize=${LARGEST_FILE}`, ...args], (file, match) => {
        if (!isOwn.has(file)) isOwn.set(file, entryAt(path.join(root, file))?.nlink === 1);
        return !isOwn.get(file) || onRecord(file, match);
      });
    },

    async searchSavedOutput(args: string[], onRecord: OnRecord): Promise<void> {
      const cwd = savedOutputFolder(worktree);
      if (!existsSync(cwd)) return;
      const withFolder: OnRecord = (file, match) => onRecord(`${SAVED_OUTPUT}/${file}`, match);
      await ripgrep(['--no-ignore', '--text', ...args], withFolder, { cwd, signal });
    },

    /** The bytes of a file of the project, or of saved output. */
    async read(written: string): Promise<Buffer> {
      if (INSTALLED.test(written)) await installed?.();
      const name = savedOutputName(path.relative(root, path.resolve(root, written)));
      const place =
        name === undefined ? { root, file: await resolve(written) } : { root: savedOutputFolder(worktree), file: name };
      const found = readConfined(place, LARGEST_FILE, { mayBeShared: INSTALLED.test(place.file) });
      if (found) return found.bytes;
      if (name === undefined) throw await missing(written);
      throw new Problem('invalid', `${written} is no saved output. Give the path as the tool's result gave it.`);
    },
  };
}

/** What follows the folder of saved output in a path or a glob. Undefined if it starts elsewhere. */
export function savedOutputName(written: string): string | undefined {
  if (!written.includes(SAVED_OUTPUT)) return undefined;
  const [first, ...rest] = written.replace(/^\.?\//, '').split('/');
  return first === SAVED_OUTPUT ? rest.join('/') : undefined;
}
