// The files of a checkout that a job reads as they are on disk, committed or not.
import { statSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { wordsOf } from '../../../agents/outside/command-line.ts';
import { Problem } from '../../../config/problem.ts';
import { findFile } from '../../../config/text-file.ts';
import { usersCheckout } from '../../../workspace/git/repository.ts';
import { isInside, isProjectPath } from '../../../workspace/paths.ts';
import { withoutCredentials } from '../../../workspace/sandbox/registries.ts';
import type { Project } from '../../project.ts';

export interface LentFile {
  /** From the checkout's root. */
  path: string;
  kind: 'folder' | 'file' | 'program';
  /** Changes when the file does. */
  stamp: string;
}

export const IGNORE_FILE = '.burnishignore';
/** They say which registry to ask for a package's version. */
const REGISTRY_FILES = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'uv.toml', '.cargo/config.toml'];

export async function listLentFiles(project: Project): Promise<LentFile[]> {
  const { root } = usersCheckout(project.repository);
  const files = new Map<string, LentFile>();

  /** Follows links, as the copying into a worktree does. */
  async function add(name: string, above: string[]): Promise<void> {
    const file = path.join(root, name);
    const found = await stat(file).catch(() => undefined);
    if (found?.isFile()) {
      const kind = found.mode & 0o100 ? 'program' : 'file';
      files.set(name, { path: name, kind, stamp: `${found.size} ${found.ctimeMs} ${found.ino}` });
    }
    const real = found?.isDirectory() && (await realpath(file));
    if (!real || above.includes(real)) return;
    files.set(name, { path: name, kind: 'folder', stamp: '' });
    for (const entry of (await readdir(file)).sort()) await add(path.join(name, entry), [...above, real]);
  }

  for (const name of [...(await wholeOf(project)), ...REGISTRY_FILES]) await add(name, []);
  return [...files.values()];
}

/** The file to send for `name`, or the text that goes in its place. */
export async function lentFile(project: Project, name: string): Promise<{ file: string } | { text: string }> {
  const { root } = usersCheckout(project.repository);
  const file = path.join(root, name);
  if (isFile(file)) {
    if ((await wholeOf(project)).some((lent) => isInside(path.join(root, lent), file))) return { file };
    if (REGISTRY_FILES.includes(name)) return { text: withoutCredentials(await readFile(file, 'utf8')) };
  }
  throw new Problem('not-found', `The checkout has no file ${name} to lend. It may just have been removed: try again.`);
}

/** The files and folders that go as they are. */
async function wholeOf({ repository, settings, copied }: Project): Promise<string[]> {
  const { root } = usersCheckout(repository);
  const servers = Object.values(settings.mcpServers).flatMap(({ command = '', args = [] }) => [command, ...args]);
  // An agent's or a server's script is run from the checkout. What is installed there suits one machine only.
  const scripts = [...wordsOf(settings.coder?.command ?? []), ...servers].filter(
    (word) => isProjectPath(word) && !/node_modules|\.?venv\//.test(word) && isFile(path.join(root, word)),
  );
  const ignoreFile = await findFile(root, IGNORE_FILE);
  const names = [...(ignoreFile ? [path.basename(ignoreFile)] : []), ...copied.paths, ...scripts];
  return names.map((name) => path.relative(root, path.join(root, name)));
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
