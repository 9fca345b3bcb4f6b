import type { Command } from 'commander';
import { calling, wholeNumber } from '../parts.ts';

export function addScoreCommand(program: Command): void {
  program
    .command('score')
    .description('reward commits that people or other agents made; needs no model')
    .argument('<range>', 'FROM..TO, or one commit')
    .option('--limit <count>', 'check at most this many, the newest that have no score', wholeNumber(1, 1_000_000), 500)
    .option('--retry', 'try again the commits whose checks could not run')
    .option('--allow-lost-tests', 'let unmerged commits too remove or skip tests')
    .option('--allow-check-changes', "let unmerged commits too alter the checks' configuration, or add suppressions")

    .action(calling(async () => (await import('../../commands/learning/score.ts')).score));
}
