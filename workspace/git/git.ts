import { spawn } from 'node:child_process';
import { codeOf, Problem } from '../../config/problem.ts';

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

/** Runs git in one folder. No hook, pager, editor or prompt ever starts. */
export interface Git {
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output without its last line end. */
  text(args: string[], options?: GitOptions): Promise<string>;
  /** For questions that git answers by its exit status: undefined means no. */
  probe(args: string[]): Promise<string | undefined>;
}

const FIXED_CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.ignoreStat=false',
  'core.quotePath=false',
  'core.safecrlf=false',
  'core.sparseCheckout=false',
  'commit.gpgSign=false',
  'gc.auto=0',
].flatMap((setting) => ['-c', setting]);

const FIXED_ENV = {
  GIT_AUTHOR_NAME: 'Burnish',
  GIT_AUTHOR_EMAIL: 'burnish@localhost',
  GIT_COMMITTER_NAME: 'Burnish',
  GIT_COMMITTER_EMAIL: 'burnish@localhost',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
  // Inside a git hook these point at the user's repository and index.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
};

export function gitIn(folder: string, env: Record<string, string> = {}): Git {
  const execute = (args: string[], options: GitOptions = {}) =>
    spawnGit(['-C', folder, ...FIXED_CONFIG, ...args], { ...options, env: { ...env, ...options.env } });
  const toText = (stdout: Buffer) => stdout.toString().replace(/\n$/, '');

  const bytes: Git['bytes'] = async (args, options) => {
    const { status, stdout, stderr } = await execute(args, options);
    if (status === 0) return stdout;
    throw new Problem('unavailable', `git ${args[0]} failed in ${folder}: ${stderr.trim() || `exit status ${status}`}`);
  };

  return {
    bytes,
    text: async (args, options) => toText(await bytes(args, options)),
    async probe(args) {
      const { status, stdout } = await execute(args);
      return status === 0 ? toText(stdout) : undefined;
    },
  };
}

/** Splits output that was asked for with `-z`. */
export function splitRecords(output: string): string[] {
  return output.split('\0').filter((record) => record !== '');
}

function spawnGit(args: string[], { input, env, signal }: GitOptions) {
  return new Promise<{ status: number | null; stdout: Buffer; stderr: string }>((resolve, reject) => {
    // Detached, so that Ctrl-C in the terminal does not cut a write short, and ssh cannot ask for a password.
    const child = spawn('git', args, { env: { ...process.env, ...FIXED_ENV, ...env }, signal, detached: true });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (data: Buffer) => stdout.push(data));
    child.stderr.on('data', (data: Buffer) => stderr.push(data));
    child.on('error', (error) => {
      reject(
        codeOf(error) === 'ENOENT'
          ? new Problem('unavailable', 'git was not found. Install git 2.31 or later.')
          : error,
      );
    });
    child.on('close', (status) => {
      resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
    // A git that exits before it has read its input says why by its status.
    child.stdin.on('error', () => {});
    child.stdin.end(input);
  });
}
