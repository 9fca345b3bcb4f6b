import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { packageFile } from '../../config/package-file.ts';
import { messageOf, Problem } from '../../config/problem.ts';

export const TRAINER_FOLDER = packageFile('scripts', 'train');
const LINES_KEPT = 8;

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  log(line: string): void;
}

interface Call extends Surroundings {
  /** Standard input stays open after it, so that the program can tell when Burnish has gone. */
  input?: string;
  remedy: string;
}

/** Runs a program to its end, and gives its standard output. Its standard error is the progress. */
export async function runProgram(program: string, args: string[], call: Call): Promise<string> {
  const { env, signal, log, input = '', remedy } = call;
  signal.throwIfAborted();
  // Python imports from its working folder, which must therefore never be the user's repository.
  const child = spawn(program, args, { cwd: TRAINER_FOLDER, env });
  const stop = () => child.kill('SIGKILL');
  signal.addEventListener('abort', stop);
  let lastLines: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    lastLines = [...lastLines, line].slice(-LINES_KEPT);
    log(line);
  });
  // A program that ends before it reads is reported by its exit status.
  child.stdin.on('error', () => {}).write(input);

  const [output, [code, killedBy]] = await Promise.all([text(child.stdout), once(child, 'close')])
    .catch((cause) => {
      throw new Problem('unavailable', `${program} did not start (${messageOf(cause)}). ${remedy}`, { cause });
    })
    .finally(() => signal.removeEventListener('abort', stop));
  signal.throwIfAborted();
  if (code === 0) return output;
  const ending = killedBy ? `was ended by ${killedBy}, perhaps for want of memory` : `exited with ${code}`;
  throw new Problem('unavailable', [`${program} ${ending}. ${remedy}`, ...lastLines].join('\n'));
}
