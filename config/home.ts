import path from 'node:path';
import envPaths from 'env-paths';

/** The folder for the database, the token and the worktrees. */
export function resolveHome(env: NodeJS.ProcessEnv): string {
  return path.resolve(env.BURNISH_HOME?.trim() || envPaths('burnish', { suffix: '' }).data);
}
