import type { Command } from 'commander';
import { DATASET_FORMATS } from '../../../config/sections/datasets.ts';
import { calling, wholeNumber } from '../parts.ts';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write a dataset for a trainer, and its card')
    .requiredOption('--format <format>', DATASET_FORMATS.join(', '))
    .requiredOption('--out <file>', 'the file to write')
    .option('--csv', 'write rewards as CSV (default: when the file ends in .csv)')
    .option('--view <view>', 'patch: whole patches; step: recorded tool calls (default: step for SFT, else patch)')
    .option('--role <role>', 'whose work: coder, reviewer or memory (default: coder)')
    .option('--source <source>', 'run, or commit for those that `score` rewarded (default: both)')
    .option('--split <split>', 'only the train or the test requests')
    .option('--test-share <share>', 'the share of requests in the test split (default: datasets.testShare)')
    .option('--max-tokens <count>', 'trim or drop longer rows', wholeNumber(1, 100_000_000))
    .option('--since <date>', 'only requests made from this day (UTC) or time on')
    .option('--until <date>', 'only requests made up to and including this day or time')
    .option('--model <name>', 'only what this model wrote')
    .option('--min-reward <reward>', 'only attempts with at least this reward')
    .option('--all-repos', 'every repository that has runs (default: this one)')
    .action(calling(async () => (await import('../../commands/learning/export.ts')).exportCommand));
}
