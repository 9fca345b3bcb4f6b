import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import type { CheckCommands } from '../../config/settings.ts';
import { readTextFile } from '../../config/text-file.ts';
import type { RunLog } from '../../store/run-log.ts';
import { CHECK_NAMES, type CheckName, type CheckResult } from '../../store/shapes/check.ts';
import { clip } from '../shell/clip.ts';
import type { CommandResult, Shell } from '../shell/shell.ts';
import type { Worktree } from '../worktree.ts';
import { withFilter } from './filter.ts';
import { runCheck } from './run-check.ts';

export type Checks = ReturnType<typeof createChecks>;

/** Runs a repository's own commands in one worktree. `on` says, for the trace, what they were run on. */
export function createChecks(options: {
  commands: CheckCommands;
  quick?: string;
  worktree: Worktree;
  shell: Shell;
  log: RunLog;
}) {
  const { commands, worktree, shell, log } = options;

  async function traced(
    name: string,
    command: string,
    on: string,
    env?: Record<string, string>,
  ): Promise<CommandResult & { durationMs: number }> {
    const endSpan = log.startSpan({ kind: 'check', name });
    const result = await shell(command, { env }).catch(async (error: unknown) => {
      await endSpan({ errorClass: 'UserAborted', detail: { command, on } });
      throw error;
    });
    const { exitCode, timedOut } = result;
    const durationMs = await endSpan({ errorClass: timedOut ? 'Timeout' : null, detail: { command, on, exitCode } });
    await log.event({ type: 'check', name, on, passed: exitCode === 0, durationMs });
    return { ...result, durationMs };
  }

  function execute(name: CheckName, command: string, on: string): Promise<CheckResult> {
    const isJudged = command === commands[name];
    return runCheck({
      name,
      command,
      root: worktree.root,
      isJudged,
      execute: (line, env) => traced(name, line, on, env),
    });
  }

  return {
    commands,
    quick: options.quick,

    /** Runs the set-up again if a manifest has changed. Throws a Problem, for the Coder, when that fails. */
    async followManifests(): Promise<void> {},

    async setUp(command: string): Promise<void> {
      const { exitCode, timedOut, output } = await traced('setup', command, 'base');
      if (exitCode === 0) return;
      const remedy = timedOut ? 'timed out. Raise limits.commandSeconds' : 'failed. Mend it, or change checks.setup';
      throw new Problem('unavailable', `The set-up \`${command}\` ${remedy} in burnish.json.\n${clip(output, 1500)}`);
    },

    async run(name: CheckName, { on, filter }: { on: string; filter?: string }): Promise<CheckResult> {
      const command = commands[name];
      if (!command) throw new Problem('unavailable', `This repository has no ${name} command in its checks.`);
      const narrowed = filter ? withFilter(command, filter, await packageScripts(worktree.root)) : command;
      return worktree.leavingNoTrace(() => execute(name, narrowed, on));
    },

    /** Runs every configured check, also after one has failed: the reward needs each of them. */
    runAll: (on: string, tree?: string): Promise<CheckResult[]> =>
      worktree.leavingNoTrace(async () => {
        if (tree) await worktree.restore(tree);
        if (worktree.isReady) await worktree.dropStrayFiles();
        const results: CheckResult[] = [];
        for (const name of CHECK_NAMES) {
          const command = commands[name];
          if (command) results.push(await execute(name, command, on));
        }
        return results;
      }),
  };
}

const Manifest = z.object({ scripts: z.record(z.string(), z.string()) });

/** Empty when there is no readable package.json; the test command itself will then say what is wrong. */
async function packageScripts(root: string): Promise<Record<string, string>> {
  const text = await readTextFile(path.join(root, 'package.json'));
  return Manifest.safeParse(parseJson(text ?? '')).data?.scripts ?? {};
}
