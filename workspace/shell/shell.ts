import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { Problem } from '../../config/problem.ts';
import type { Scrub } from '../../config/secrets.ts';
import type { Settings } from '../../config/settings.ts';
import { streamEnds } from './clip.ts';
import { createMark } from './descendants.ts';
import { commandEnvironment } from './environment.ts';

export interface CommandResult {
  /** Null when the command was killed. */
  exitCode: number | null;
  timedOut: boolean;
  /** Both streams in the order written, without colours or secrets. The middle of a huge output is cut. */
  output: string;
  outputBytes: number;
}

/** Runs one command line to its end. Throws only when the run is stopped. */
export type Shell = (command: string, options?: { env?: Record<string, string> }) => Promise<CommandResult>;

export interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  signal: AbortSignal;
  scrub: Scrub;
}

const KEPT_BYTES_PER_END = 4_000_000;
const PIPE_GRACE_MS = 300;

export const NO_SANDBOX =
  'Commands run without a sandbox, with your permissions. Use a container for requests that you do not trust.';

export function requireSandboxSetting({ sandbox }: Settings): void {
  if (sandbox !== 'required') return;
  throw new Problem(
    'unavailable',
    'burnish.json requires a sandbox, and this version has none. Run Burnish in a container and set "sandbox" to "none".',
  );
}

export function createShell({ cwd, env, timeoutSeconds, signal, scrub }: ShellOptions): Shell {
  return async (command, options) => {
    signal.throwIfAborted();
    const mark = createMark();
    // Its own process group, so that everything it starts can be ended with it.
    const child = spawn('/bin/sh', ['-c', 'exec /bin/sh -c "$0" 2>&1', command], {
      cwd,
      env: { ...commandEnvironment(env), ...options?.env, ...mark.variable },
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    const kill = mark.killerOf(child);
    const output = streamEnds(KEPT_BYTES_PER_END);
    child.stdout.on('data', output.add);
    const drained = new Promise((resolve) => child.stdout.on('close', resolve));

    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      kill();
    }, timeoutSeconds * 1000);
    signal.addEventListener('abort', kill);

    try {
      await once(child, 'exit');
      clearTimeout(timer);
      kill();
      // A child that could not be found may hold the pipe open for ever.
      await Promise.race([drained, sleep(PIPE_GRACE_MS, undefined, { ref: false })]);
      // In a busy process the timer fires before what is already in the pipe has been read.
      await nextTurn();
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', kill);
      child.stdout.destroy();
    }

    signal.throwIfAborted();
    const text = scrub(stripVTControlCharacters(output.text()));
    return { exitCode: child.exitCode, timedOut, output: text.trimEnd(), outputBytes: output.total };
  };
}
