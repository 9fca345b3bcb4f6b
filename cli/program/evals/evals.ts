import type { Command } from 'commander';
import { calling, wholeNumber } from '../parts.ts';
import { SPLIT, withTrialOptions } from './options.ts';

export function addEvalCommands(evals: Command): void {
  const run = evals
    .command('run')
    .description("try a suite's tasks with one model and profile")
    .option(...SPLIT)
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
