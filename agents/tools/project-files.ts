import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { rgPath } from '@vscode/ripgrep';
import { Problem } from '../../config/problem.ts';
import { nearest } from '../../config/validation.ts';
import { confine, type IsHidden, SAVED_OUTPUT, savedOutputFolder } from '../../workspace/paths.ts';
import type { Worktree } from '../../workspace/worktree.ts';

/** The files that a snapshot would hold: dot files too, whatever the ignore files outside the project say. */
const SCOPE = [
  '--no-config',
  '--hidden',
  '--glob=!.git',
  '--no-ignore-parent',
  '--no-ignore-global',
  '--no-ignore-dot',
  '--sort=path',
];
const BAD_PATTERN = /regex parse error|not allowed in a regex|exceeds size limit|impossible to match/;

export type ProjectFiles = ReturnType<typeof projectFiles>;

/** The worktree as tools may see it: nothing outside it, nothing of git's, nothing that `.burnishignore` hides. */
export function projectFiles({
  worktree,
  isHidden,
  signal,
}: {
  worktree: Worktree;
  isHidden: IsHidden;
  signal: AbortSignal;
}) {
  /** The file's real path from the root. It need not exist. */
  async function resolve(written: string): Promise<string> {
    const file = await confine(worktree.root, written);
    if (savedOutputName(file) !== undefined) {
      throw new Problem('invalid', `${SAVED_OUTPUT} holds saved output, which can only be read. Choose another path.`);
    }
    if (file && isHidden(file)) throw new Problem('invalid', `${written} is hidden by .burnishignore. Do without it.`);
    return file;
  }

  /** Ripgrep's output lines for the visible files, each of which starts with a path that a NUL or the line's end closes. */
  async function* ripgrep(args: string[], { inSavedOutput = false } = {}): AsyncGenerator<string> {
    if (inSavedOutput && !existsSync(savedOutputFolder(worktree))) return;
    const scope = inSavedOutput ? ['--no-ignore', '--text'] : ['--ignore-file', worktree.excludesFile];
    const child = spawn(rgPath, [...SCOPE, ...scope, ...args], {
      cwd: inSavedOutput ? savedOutputFolder(worktree) : worktree.root,
      stdio: ['ignore', 'pipe', 'pipe'],
      signal,
    });
    let complaint = '';
    child.stderr.on('data', (data) => {
      complaint += data;
    });
    const closed = once(child, 'close');
    // It is awaited only after the output, and a rejection before then would end the process as unhandled.
    closed.catch(() => {});
    try {
      for await (const line of createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY })) {
        signal.throwIfAborted();
        if (inSavedOutput) yield `${SAVED_OUTPUT}/${line}`;
        else if (!isHidden(line.split('\0', 1)[0] || '?')) yield line;
      }
      await closed;
      if (BAD_PATTERN.test(complaint)) throw new Problem('invalid', complaint.trim());
    } finally {
      child.kill();
    }
  }

  async function list(): Promise<string[]> {
    const files: string[] = [];
    for await (const file of ripgrep(['--files'])) files.push(file);
    return files;
  }

  return {
    resolve,
    ripgrep,
    list,

    /** The absolute path of a file that must exist. */
    async existing(written: string): Promise<string> {
      const name = savedOutputName(path.relative(worktree.root, path.resolve(worktree.root, written)));
      if (name !== undefined) {
        const saved = path.join(savedOutputFolder(worktree), name);
        if ((await stat(saved).catch(() => undefined))?.isFile()) return saved;
        throw new Problem('invalid', `${written} is no saved output. Give the path as the tool's result gave it.`);
      }
      const file = await resolve(written);
      const found = await stat(path.join(worktree.root, file)).catch(() => undefined);
      if (found?.isFile()) return path.join(worktree.root, file);
      if (found) throw new Problem('invalid', `${written} is not a file. Use list_files to see what a folder holds.`);
      const all = await list();
      const guess = all.length > 0 ? ` The nearest name is ${nearest(file, all)}.` : '';
      throw new Problem('invalid', `${written} does not exist.${guess}`);
    },
  };
}

/** What follows the folder of saved output in a path or a glob. Undefined if it starts elsewhere. */
export function savedOutputName(written: string): string | undefined {
  const [first, ...rest] = written.replace(/^\.?\//, '').split('/');
  return first === SAVED_OUTPUT ? rest.join('/') : undefined;
}
