import type { Command } from 'commander';
import { calling, wholeNumber } from '../parts.ts';
import { withTrialOptions } from './options.ts';

export function addCollectCommand(program: Command): void {
  const command = program
    .command('collect')
    .description("make training data: have a suite's training split solved several times")
    .option('--samples <number>', 'samples of each task (default: 4)', wholeNumber(1, 64))
    .option('--teacher <model>', "a stronger model to sample in place of the Coder's");
  withTrialOptions(command).action(calling(async () => (await import('../../commands/evals/collect.ts')).collect));
}
