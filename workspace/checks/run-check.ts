import type { CheckName, CheckResult } from '../../store/shapes/check.ts';
import { clip } from '../shell/clip.ts';
import type { CommandResult } from '../shell/shell.ts';
import { parseFailures } from './parse/parse.ts';

const KEPT_OUTPUT = 100_000;

export interface CheckRun {
  name: CheckName;
  command: string;
  /** The worktree's root. */
  root: string;
  /** False for a quick or filtered run of the Coder's, on which no verdict rests. */
  isJudged: boolean;
  /** Runs a command under the check's time limit, with `env` added, and traces it. */
  execute(command: string, env?: Record<string, string>): Promise<CommandResult & { durationMs: number }>;
}

/** Runs one check on the files as they are, and reads its output. */
export async function runCheck({ name, command, root, execute }: CheckRun): Promise<CheckResult> {
  const { exitCode, timedOut, output, durationMs } = await execute(command);
  const result = { name, command, exitCode, timedOut, failedAtBase: false, durationMs };
  if (exitCode === 0) return { ...result, status: 'passed', failures: [], output: '' };

  // Without the worktree's own path, output reads the same in every run and can be compared with the baseline.
  const portable = output.replaceAll(`${root}/`, '').replaceAll(root, '.');
  return { ...result, status: 'failed', failures: parseFailures(output, root), output: clip(portable, KEPT_OUTPUT) };
}
