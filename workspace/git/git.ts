import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { type BackgroundJob, IS_BUILT, inBackground, type Program } from '../../config/background.ts';
import { codeOf, Problem } from '../../config/problem.ts';
import { gitEnvironment, MARK } from './environment.ts';

interface GitOptions {
  input?: string | Buffer;
  /** An undefined value unsets the variable. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

interface Outcome {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs git in one folder. No hook, pager, editor or prompt ever starts. */
export interface Git {
  /** Where it finds its repository. Undefined when a variable names that. */
  folder?: string;
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output without its last line end. */
  text(args: string[], options?: GitOptions): Promise<string>;
  /** For questions that git answers by its exit status: undefined means no. */
  probe(args: string[], options?: GitOptions): Promise<string | undefined>;
  /** For a git that answers question after question. It ends when its input does. */
  start(args: string[]): ChildProcessWithoutNullStreams;
  /** The same, with more variables. */
  with(env: NodeJS.ProcessEnv): Git;
}

const FIXED_CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.ignoreStat=false',
  'core.quotePath=false',
  'core.safecrlf=false',
  'core.sparseCheckout=false',
  'core.splitIndex=false',
  'color.ui=false',
  'commit.gpgSign=false',
  'diff.suppressBlankEmpty=false',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

/** Its heap is kept small, since a fork takes the longer the more memory there is to map. */
const STARTER: Program = {
  file: 'git-background.js',
  does: 'starts git',
  idleMs: 600_000,
  nodeFlags: ['--max-semi-space-size=1'],
};

let hasStarter = false;

/** For a process that starts a hundred gits a second. Node's event loop stands still for each, until git has begun. */
export function startGitsInBackground(): void {
  hasStarter = IS_BUILT;
}

export const isBusy = (): boolean => hasStarter;

export const runningGit: BackgroundJob<Omit<GitOptions, 'signal'> & { args: string[] }, Outcome> = {
  name: 'git',
  work({ args, env = {}, input }, { signal }) {
    const mark = env[MARK]?.replace(/^\d+/, String(process.pid));
    return outcomeOf(startGit(args, { env: { ...env, [MARK]: mark }, signal }), input);
  },
};

export function gitIn(folder: string, env: NodeJS.ProcessEnv = {}): Git {
  const inFull = (args: string[]) => ['-C', folder, ...FIXED_CONFIG, ...args];
  const start = (args: string[]) => startGit(inFull(args), { env });
  function execute(args: string[], { signal, input, ...options }: GitOptions = {}): Promise<Outcome> {
    const job = { args: inFull(args), input, env: { [MARK]: process.env[MARK], ...env, ...options.env } };
    if (hasStarter) return inBackground(runningGit.name, job, { signal, program: STARTER });
    return runningGit.work(job, { signal });
  }
  const toText = (stdout: Buffer) => stdout.toString().replace(/\n$/, '');

  const bytes: Git['bytes'] = async (args, options) => {
    const { status, stdout, stderr } = await execute(args, options);
    if (status === 0) return stdout;
    throw new Problem('unavailable', `git ${args[0]} failed in ${folder}: ${stderr.trim() || `exit status ${status}`}`);
  };

  return {
    folder: 'GIT_DIR' in env ? undefined : folder,
    bytes,
    start,
    text: async (args, options) => toText(await bytes(args, options)),
    async probe(args, options) {
      const { status, stdout } = await execute(args, options);
      return status === 0 ? toText(stdout) : undefined;
    },
    with: (more) => gitIn(folder, { ...env, ...more }),
  };
}

/** Splits output that was asked for with `-z`. */
export function splitRecords(output: string): string[] {
  return output.split('\0').filter((record) => record !== '');
}

/** Reads the output of `git config --list -z`. The last value of a key wins. */
export function parseConfig(output: string): Record<string, string> {
  return Object.fromEntries(
    splitRecords(output).map((record) => {
      const [key = '', ...lines] = record.split('\n');
      return [key, lines.length > 0 ? lines.join('\n') : 'true'];
    }),
  );
}

function startGit(args: string[], { env, signal }: GitOptions): ChildProcessWithoutNullStreams {
  // Detached, so that Ctrl-C in the terminal does not cut a write short, and ssh cannot ask for a password.
  const child = spawn('git', args, { env: { ...gitEnvironment(process.env), ...env }, signal, detached: true });
  // A git that exits before it has read its input says why by its status.
  child.stdin.on('error', () => {});
  return child;
}

function outcomeOf(child: ChildProcessWithoutNullStreams, input: GitOptions['input']) {
  return new Promise<Outcome>((resolve, reject) => {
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
    child.stdin.end(input);
  });
}
