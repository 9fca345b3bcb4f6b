import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { codeOf } from '../../config/problem.ts';

/** A watcher beside the program reads a pipe that only this process holds open, so it learns even of a SIGKILL. */
const SCRIPT = `(trap '' INT TERM; read _ <&3; kill -INT 0; sleep 4; rm -rf "$0"; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&-`;

export interface Tethered {
  pid: number;
  stdout: Readable;
  stderr: Readable;
  /** Gives how it ended, in words. */
  ended: Promise<string>;
  signal(name: NodeJS.Signals): void;
}

/**
 * Starts a program that cannot outlive this process. The terminal's Ctrl-C does not reach it, so that the caller can
 * stop its programs in order. `folder` is removed if this process dies first.
 */
export function startTethered(
  command: string[],
  { env, folder = '' }: { env: NodeJS.ProcessEnv; folder?: string },
): Tethered {
  const child = spawn('/bin/sh', ['-c', SCRIPT, folder, ...command], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const { pid, stdout, stderr } = child;
  if (!pid || !stdout || !stderr) throw new Error(`Could not start ${command[0]}.`);
  child.on('exit', () => killGroup(pid));
  const ended = new Promise<string>((resolve) =>
    child.on('close', (status, signal) => resolve(signal ?? `exit status ${status}`)),
  );
  return { pid, stdout, stderr, ended, signal: (name) => void child.kill(name) };
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}
