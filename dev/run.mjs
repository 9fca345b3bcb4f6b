import { spawnSync } from 'node:child_process';

/**
 * Runs a step of the set-up, with its output on stderr, and exits if it fails.
 * @param {string} command
 * @param {string[]} args
 */
export function run(command, args) {
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) {
    console.error(`Set-up failed at: ${command} ${args.join(' ')}`);
    process.exit(2);
  }
}
