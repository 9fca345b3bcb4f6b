import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

/** The PATH's folders. A relative one is left out: it would lead into the worktree. */
export function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return foldersOnPath(env)
    .map((folder) => path.join(folder, name))
    .find(isExecutable);
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
