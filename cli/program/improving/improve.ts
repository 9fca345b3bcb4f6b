import type { Command } from 'commander';
import { amount, calling, collect, wholeNumber } from '../parts.ts';

const improving = () => import('../../commands/evals/improve.ts');
const proposals = () => import('../../commands/evals/proposals.ts');

export function addImproveCommands(evals: Command): void {
  const compare = evals
    .command('compare')
    .description('compare two stored evals, or run the present settings (A) against a change to them (B)')
    .argument('[evals...]', 'A and B')
    .option('--model <name>', "B's Coder model")
    .option('--base-url <url>', "the server of B's Coder model")
    .option('--profile <name>', "B's Coder profile")
    .option('--settings <file>', 'a JSON file of settings that B lays over burnish.json')
    .option('--memory', 'memory on (A) against memory off (B)')
    .option('--split <name>', 'only the train or the test split (default: both)')
    .option('--task <id>', 'only this task; may repeat', collect)
    .option('--repeats <number>', 'trials of each task on each side (default: 1)', wholeNumber(1, 100))
    .option('--resume', 'first finish the two evals');
  withSpending(compare).action(calling(async () => (await import('../../commands/evals/compare.ts')).compare));

  const improve = evals
    .command('improve')
    .description("have a model propose changes to the Coder's profile, and test them")
    .option('--proposals <number>', 'the most changes to try (default: 3)', wholeNumber(1, 10))
    .option('--repeats <number>', 'trials of each held-out task (default: 3)', wholeNumber(1, 100))
    .option('--train-repeats <number>', 'trials of each training task (default: 1)', wholeNumber(1, 100))
    .option('--resume <id>', 'go on with one that is unfinished');
  withSpending(improve).action(calling(async () => (await improving()).improve));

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

function withSpending(command: Command): Command {
  return command
    .option('--suite <name>', 'the suite (default: main); starter comes with Burnish')
    .option('--concurrency <number>', 'trials at once (default: 2)', wholeNumber(1, 64))
    .option('--max-cost <dollars>', 'one cap for all of it, resumes included (default: limits.dailyCostUsd)', amount);
}
