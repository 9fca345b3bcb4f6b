import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type Launcher, launch, type Purpose, type Shown } from './launch.ts';

export interface CommandResult {
  /** Null when the command was killed. */
  exitCode: number | null;
  timedOut: boolean;
  /** The sandbox ended it, and the output's last line says at which limit. */
  isOverLimit?: boolean;
  /** Both streams in the order written, without colours or secrets. The middle of a huge output is cut. */
  output: string;
  outputBytes: number;
}

export interface CommandOptions {
  env?: Record<string, string>;
  /** The command line's `$1` and so on. */
  args?: string[];
  shown?: Shown;
  purpose?: Purpose;
  timeoutSeconds?: number;
}

/** Runs one command line to its end. Throws when the run is stopped, or the command cannot be started. */
export type Shell = (command: string, options?: CommandOptions) => Promise<CommandResult>;

export interface ShellOptions extends Launcher {
  timeoutSeconds: number;
  signal: AbortSignal;
}

const PIPE_GRACE_MS = 300;
const KILLED = 128 + 9;

/**
 * The watcher ends the command when Burnish dies. `cat` gives it a true pipe, as /dev/stdout cannot be opened on the
 * socket that Node provides. The traps let both outlive a script that clears up with `kill 0`.
 */
const SCRIPT = `trap : TERM
(trap '' TERM; read _ <&3; kill -9 0) >/dev/null 2>&1 &
{ trap : TERM; (exec /bin/sh -c "$0" /bin/sh "$@" 2>&1 3<&-); echo $? >&3; } | (trap '' TERM; exec cat 3<&-)`;

export function createShell({ timeoutSeconds: usualSeconds, signal, ...launcher }: ShellOptions): Shell {
  return async (command, { env, args = [], shown, purpose = 'coder', timeoutSeconds = usualSeconds } = {}) => {
    signal.throwIfAborted();
    const job = await launch(launcher, { script: SCRIPT, args: [command, ...args], purpose, env, shown });

    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      void job.kill();
    }, timeoutSeconds * 1000);
    signal.addEventListener('abort', job.kill);
    if (signal.aborted) void job.kill();

    try {
      const status = await job.status;
      clearTimeout(timer);
      // A child in the background may hold the pipe open for ever.
      await Promise.race([job.drained, sleep(PIPE_GRACE_MS, undefined, { ref: false })]);
      // In a busy process the timer fires before what is already in the pipe has been read.
      await nextTurn();
      signal.throwIfAborted();
      return { exitCode: status === KILLED || timedOut ? null : status, timedOut, ...job.output() };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', job.kill);
      await job.kill();
    }
  };
}
