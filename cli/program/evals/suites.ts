import type { Command } from 'commander';
import { calling, collect, wholeNumber } from '../parts.ts';

const commands = () => import('../../commands/evals/suites.ts');

export function addSuiteCommands(evals: Command): void {
  const suiteOption = ['--suite <name>', 'the suite (default: main)'] as const;

  evals
    .command('mine')
    .description('make tasks of commits whose tests fail before them and pass after; needs no model')
    .argument('[range]', "a branch, or FROM..TO (default: the target's history)")
    .option('--limit <tasks>', 'stop at this many tasks, newest first', wholeNumber(1, 100_000), 50)
    .option('--retry', 'run again the commits that proved nothing before')
    .option(...suiteOption)
    .action(calling(async () => (await commands()).mine));

  evals
    .command('add')
    .description("make a task of a run's request")
    .argument('<run>')
    .option('--test <file>', "a hidden test, beside the run's acceptance tests; may repeat", collect)
    .option(...suiteOption)
    .action(calling(async () => (await commands()).add));

  evals
    .command('tasks')
    .description("list a suite's tasks, or print one")
    .argument('[id]')
    .option(...suiteOption)
    .action(calling(async () => (await commands()).tasks));

  evals
    .command('remove')
    .description('take a task out of its suite; mining does not bring it back')
    .argument('<id>')
    .option(...suiteOption)
    .action(calling(async () => (await commands()).remove));
}
