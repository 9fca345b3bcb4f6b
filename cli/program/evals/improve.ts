import type { Command } from 'commander';
import { calling, wholeNumber } from '../parts.ts';
import { SPLIT, TASK, withArm, withSuiteAndPace } from './options.ts';

const improving = () => import('../../commands/evals/improve.ts');
const proposals = () => import('../../commands/evals/proposals.ts');

export function addImproveCommands(evals: Command): void {
  const compare = evals
    .command('compare')
    .description('compare two stored evals, or run the present settings (A) against a change to them (B)')
    .argument('[evals...]', 'A and B')
    .option(...SPLIT)
    .option(...TASK)
    .option('--repeats <number>', 'trials of each task on each side (default: 1)', wholeNumber(1, 100))
    .option('--resume', 'first finish the two evals');
  withSuiteAndPace(compare)
    .optionsGroup('What differs in B:')
    .option('--memory', 'memory is off')
    .option('--model <name>', "the Coder's model");
  withArm(compare).action(calling(async () => (await import('../../commands/evals/compare.ts')).compare));

  const improve = evals
    .command('improve')
    .description("have a model propose changes to the Coder's profile, and test them")
    .option('--proposals <number>', 'the most changes to try (default: 3)', wholeNumber(1, 10))
    .option('--repeats <number>', 'trials of each held-out task (default: 3)', wholeNumber(1, 100))
    .option('--train-repeats <number>', 'trials of each training task (default: 1)', wholeNumber(1, 100))
    .option('--resume <id>', 'go on with one that is unfinished');
  withSuiteAndPace(improve).action(calling(async () => (await improving()).improve));

  evals
    .command('proposals')
    .description("list proposals and promotions, or print one proposal's evidence")
    .argument('[id]')
    .action(calling(async () => (await proposals()).show));

  evals
    .command('promote')
    .description('write a winning proposal into burnish.json')
    .argument('<id>')
    .action(calling(async () => (await proposals()).promote));

  evals
    .command('rollback')
    .description('take back a promotion (default: the latest)')
    .argument('[id]')
    .action(calling(async () => (await proposals()).rollback));
}
