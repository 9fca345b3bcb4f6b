// The options that the commands which run trials have in common.
import type { Command } from 'commander';
import { amount, collect, wholeNumber } from '../parts.ts';

export const SPLIT = ['--split <name>', 'only the train or the test split (default: both)'] as const;
export const TASK = ['--task <id>', 'only this task; may repeat', collect] as const;

export function withSuiteAndPace(command: Command): Command {
  return command
    .option('--suite <name>', 'the suite (default: main); starter comes with Burnish')
    .option('--concurrency <number>', 'trials at once (default: 2)', wholeNumber(1, 64))
    .option('--max-cost <dollars>', 'one cap for all of it, resumes included (default: limits.dailyCostUsd)', amount);
}

/** How the Coder under test differs from the present settings. */
export function withArm(command: Command): Command {
  return command
    .option('--base-url <url>', "the server of the Coder's model")
    .option('--profile <name>', "the Coder's profile")
    .option('--settings <file>', 'a JSON file of settings to lay over burnish.json');
}

/** For a command that makes one eval. */
export function withTrialOptions(command: Command): Command {
  return withSuiteAndPace(withArm(command))
    .option(...TASK)
    .option('--resume <id>', 'go on with one that is incomplete');
}
