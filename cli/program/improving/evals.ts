import type { Command } from 'commander';
import { amount, calling, collect, wholeNumber } from '../parts.ts';

export function addEvalCommands(evals: Command): void {
  const run = evals
    .command('run')
    .description("try a suite's tasks with one model and profile")
    .option('--split <name>', 'only the train or the test split (default: both)')
    .option('--model <name>', "the Coder's model; the other roles keep theirs")
    .option('--no-memory', 'recall no lessons, notes, helpers or examples')
    .option('--repeats <number>', 'trials of each task (default: 1)', wholeNumber(1, 100));
  withTrialOptions(run).action(calling(async () => (await import('../../commands/evals/eval-run.ts')).evalRun));

  evals
    .command('show')
    .description('print an eval with its trials, or list the latest')
    .argument('[id]')
    .action(calling(async () => (await import('../../commands/evals/eval-show.ts')).evalShow));
}

/** The options of every command that runs trials. */
export function withTrialOptions(command: Command): Command {
  return command
    .option('--base-url <url>', "the server of the Coder's model")
    .option('--profile <name>', "the Coder's profile")
    .option('--settings <file>', 'a JSON file of settings to lay over burnish.json')
    .option('--suite <name>', 'the suite (default: main); starter comes with Burnish')
    .option('--task <id>', 'only this task; may repeat', collect)
    .option('--concurrency <number>', 'trials at once (default: 2)', wholeNumber(1, 64))
    .option('--max-cost <dollars>', 'the cap, resumes included (default: limits.dailyCostUsd)', amount)
    .option('--resume <id>', 'go on with one that is incomplete');
}
